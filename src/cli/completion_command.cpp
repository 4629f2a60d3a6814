#include <map>
#include <memory>

#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace cudahost {
namespace {

// The candidates for the next argument. The key is empty, a command, or a command and the option before the cursor.
using CompletionTable = std::map<std::string, Strings>;

CompletionTable find_completions() {
  CompletionTable candidates{{"", {"--help", "--version"}}};
  for (const Subcommand& command : get_all_commands()) {
    if (command.hidden) continue;
    candidates[""].push_back(command.name);
    candidates[command.name] = {"--help"};
    for (const Option& option : command.options) {
      if (!option.name.starts_with('-')) append(candidates[command.name], option.choices);
      for (const std::string_view name : split(option.name, ",")) {
        if (!name.starts_with('-')) continue;
        candidates[command.name].emplace_back(name);
        const Strings hosts{"msvc", "clang-cl", "icx-cl", "icl", "g++", "clang++", "icpx", "icpc", "nvc++"};
        if (!option.value_name.empty())
          candidates[fmt::format("{} {}", command.name, name)] = name == "--host" ? hosts : option.choices;
      }
    }
  }
  return candidates;
}

std::string format_completion_table(fmt::format_string<const std::string&, std::string> line) {
  std::string text;
  for (const auto& [key, candidates] : find_completions())
    text += fmt::format(line, key, join_strings(candidates, " "));
  return text;
}

// A shell function that prints the candidates for a command and the previous argument. With no match, both shells
// complete file names.
std::string format_posix_lookup() {
  return "_cudahost_words() {\n  case \"$1${2:+ $2}\" in\n" + format_completion_table("    '{}') echo '{}' ;;\n") +
         "    *) [ -z \"$2\" ] || _cudahost_words \"$1\" '' ;;\n  esac\n}\n";
}

std::string format_bash_completion() {
  return format_posix_lookup() + R"sh(_cudahost() {
  local words
  if ((COMP_CWORD == 1)); then words=$(_cudahost_words '' ''); else words=$(_cudahost_words "${COMP_WORDS[1]}" "$3"); fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -o default -F _cudahost cudahost
)sh";
}

std::string format_zsh_completion() {
  return "#compdef cudahost\n" + format_posix_lookup() + R"sh(_cudahost() {
  local next
  if ((CURRENT == 2)); then next=$(_cudahost_words '' ''); else next=$(_cudahost_words "$words[2]" "$words[CURRENT-1]"); fi
  compadd -- ${=next} || _files
}
if [[ $funcstack[1] == _cudahost ]]; then _cudahost; else compdef _cudahost cudahost; fi
)sh";
}

std::string format_powershell_completion() {
  return "Register-ArgumentCompleter -Native -CommandName cudahost -ScriptBlock {\n  param($start, $line, $cursor)\n  "
         "$next = @{\n" +
         format_completion_table("    '{}' = '{}'\n") + R"ps(  }
  $before = @($line.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor })
  $key = if ($before) { "$($before[0]) $($before[-1])" } else { '' }
  if (-not $next.ContainsKey($key)) { $key = "$($before[0])" }
  -split $next[$key] | Where-Object { $_ -and $_.StartsWith($start) }
}
)ps";
}

}  // namespace

Subcommand make_completion_command() {
  const auto shell = std::make_shared<std::string>();
  return {"completion",
          "Print a script that completes cudahost's commands and options",
          "cudahost completion bash",
          {{"shell", "SHELL", "The shell that reads the script", shell.get(), {"bash", "zsh", "powershell"}}},
          [shell] {
            if (shell->empty()) throw_input_error("completion needs a shell: give bash, zsh or powershell");
            const std::map<std::string, std::string (*)()> scripts{{"bash", format_bash_completion},
                                                                   {"zsh", format_zsh_completion},
                                                                   {"powershell", format_powershell_completion}};
            print(stdout, scripts.at(*shell)());
            return 0;
          }};
}

}  // namespace cudahost
