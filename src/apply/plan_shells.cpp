#include "apply/planner.hpp"
#include "apply/scopes.hpp"
#include "apply/user_shells.hpp"
#include "base/error.hpp"
#include "base/text_file.hpp"
#include "launch/applied_choices.hpp"
#include "launch/startup_scripts.hpp"
#include "patcher/splice.hpp"
#include "platform/file_identity.hpp"
#include "platform/file_writing.hpp"
#include "platform/files.hpp"
#include "project/config_file.hpp"

namespace cudahost {
namespace {

LaunchSettings plan_shell_settings(Planner& planner) {
  LaunchSettings launch;
  if (!planner.rules.empty())
    launch = plan_launch(planner.inventory, planner.rules.back().invocations.front(), planner.store);
  if (planner.opencl) add_opencl(launch, planner.inventory.machine(), *planner.opencl, planner.store);
  planner.plan.shims = launch.shims;
  return launch;
}

// Returns the script's path.
fs::path plan_startup_script(Planner& planner, Shell shell, const LaunchSettings& launch) {
  const Scope scope = planner.request.scope_key.scope;
  fs::path script = get_startup_script_path(scope, shell);
  require_trusted(scope, script);
  planner.plan.change_set.write(script, format_startup_script(shell, launch));
  return script;
}

std::string format_source_command(Shell shell, const fs::path& script) {
  return (shell == Shell::bash ? ". " : "source ") + quote_for(shell, script.string());
}

// A dotfile manager may keep another shell's files read-only. Adds a note if so.
bool can_edit_startup_file(Plan& plan, const fs::path& file) {
  try {
    plan.change_set.read(file);
    require_writable(resolve_path(file));
    return true;
  } catch (const Error& error) {
    plan.notes.push_back(fmt::format("{} does not load the choice, as {}", file, error.what()));
    return false;
  }
}

void plan_user_shells(Planner& planner) {
  const Machine& machine = planner.inventory.machine();
  Plan& plan = planner.plan;
  const LaunchSettings launch = plan_shell_settings(planner);
  for (const StartupFile& file : find_startup_files(machine)) {
    if (!file.is_required && !can_edit_startup_file(plan, file.path)) continue;
    put_script_block(plan.change_set, file.path,
                     format_script_call(file.syntax, plan_startup_script(planner, file.syntax, launch)));
  }
  plan.shell_settings = launch.settings;
  const Shell syntax = get_user_shell_syntax(machine);
  plan.notes.push_back("new shells that read these files use it; in this one, run: " +
                       format_source_command(syntax, get_startup_script_path(Scope::user, syntax)));
  const std::string sudo_user = machine.environment.get("SUDO_USER");
  if (!sudo_user.empty() && machine.environment.get("USER") == "root" && sudo_user != "root" &&
      !is_root_in_foreign_directory(machine.get_user_directory()))
    plan.notes.push_back(
        fmt::format("it is applied for root, and does not reach {}: for that user, run it without sudo", sudo_user));
}

void plan_machine_shells(Planner& planner) {
  const fs::path script = plan_startup_script(planner, Shell::bash, plan_shell_settings(planner));
  planner.plan.notes.push_back("new login shells that read /etc/profile use it; in this one, run: " +
                               format_source_command(Shell::bash, script));
  planner.plan.notes.emplace_back(
      "it does not reach fish or tcsh, nor zsh on most systems: their users run `cudahost apply --user`");
}

void set_config_value(ChangeSet& change_set, const fs::path& file, const std::string& key, const std::string& value) {
  const std::string text = TextFile(change_set.read(file).value_or("")).text();
  const ConfigEdit edit = plan_config_edit(file, text, key, value);
  splice_file(change_set, file, edit.offset, edit.length, edit.replacement);
}

void plan_config(Planner& planner) {
  const fs::path file = planner.request.scope_key.project / kConfigFileName;
  for (const auto& [rule, invocations] : planner.rules) {
    set_config_value(planner.plan.change_set, file, "host", rule.name);
    const Version& version = invocations.front().toolchain.toolkit.version;
    if (rule.cuda.empty()) continue;
    const Config config = parse_config(file, planner.plan.change_set.read(file).value_or(""));
    if (!follows_pytorch(config, version, planner.inventory.machine()))
      set_config_value(planner.plan.change_set, file, "cuda", version.empty() ? rule.cuda : version.text());
  }
  planner.plan.notes.emplace_back("`cudahost exec`, `env` and `verify` use it in that directory");
}

}  // namespace

void plan_shells(Planner& planner) {
  const Scope scope = planner.request.scope_key.scope;
  if (scope == Scope::project) return plan_config(planner);
  (scope == Scope::user ? plan_user_shells : plan_machine_shells)(planner);
}

}  // namespace cudahost
