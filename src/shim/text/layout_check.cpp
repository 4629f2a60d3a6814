#include "shim/text/layout_check.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/leading_integer.hpp"
#include "shim/text/rewriter.hpp"
#include "shim/text/token_search.hpp"

namespace cudahost {
namespace {

// From ".param .u64 .ptr .align 1 name" or ".param .align 8 .b8 name[16]".
size_t parse_parameter_size(std::string_view declaration) {
  size_t bit_count = 0;
  for (const std::string_view field : split(declaration, " \t\r\n")) {
    if (bit_count == 0 && field.size() > 2 && field.starts_with('.'))
      bit_count = parse_leading_integer(field.substr(2));
  }
  return bit_count / 8 *
         (declaration.contains('[') ? parse_leading_integer(extract_between(declaration, "[", "]")) : 1);
}

using ParameterSizes = std::map<std::string_view, std::vector<size_t>>;

ParameterSizes parse_parameter_sizes(std::string_view ptx) {
  constexpr std::string_view kEntry = ".entry ";
  ParameterSizes sizes;
  for (size_t offset = ptx.find(kEntry); offset != std::string_view::npos; offset = ptx.find(kEntry, offset + 1)) {
    const std::string_view entry = ptx.substr(offset);
    std::vector<size_t> entry_sizes;
    for (const std::string_view parameter : split(trim_whitespace(extract_between(entry, "(", ")")), ",")) {
      entry_sizes.push_back(parse_parameter_size(parameter));
    }
    sizes[trim_whitespace(extract_between(entry, kEntry, "("))] = entry_sizes;
  }
  return sizes;
}

struct ParameterLayout {
  std::string_view name;
  size_t token = 0;  // where the stub passes it
  size_t offset = 0;
  std::optional<size_t> size;
};

struct KernelLayout {
  std::string name;
  std::vector<ParameterLayout> parameters;
};

struct VariableLayout {
  std::string name;
  std::string host_object;
  size_t token = 0;  // where the stubs register it
  size_t size = 0;
};

// The layouts of one architecture, each by the expression that names its entity.
struct DeviceLayouts {
  std::map<std::string, KernelLayout> kernels;
  std::map<std::string, VariableLayout> variables;
};

class StubReader {
 public:
  StubReader(const TokenList& tokens, const std::optional<std::string>& ptx) : tokens_(tokens) {
    if (ptx) parameter_sizes_ = parse_parameter_sizes(*ptx);
  }

  DeviceLayouts read_layouts() {
    // __cudaRegisterEntry(handle, (kernel), symbol, limit)
    for (const size_t index : find_tokens(tokens_, "__cudaRegisterEntry")) {
      const size_t kernel_end = find_closing_bracket(index + 4);
      symbols_[join_without_spaces(index + 4, kernel_end)] = tokens_[kernel_end + 2].text;
    }
    std::vector<size_t> arguments;
    for (size_t index = 0; index < tokens_.size(); ++index) {
      if (tokens_[index].is_one_of({"__cudaSetupArg", "__cudaSetupArgSimple"})) arguments.push_back(index);
      if (tokens_[index] == "__cudaLaunch") read_kernel(index, std::exchange(arguments, {}));
      if (tokens_[index].is_one_of({"__cudaRegisterVariable", "__cudaRegisterManagedVariable"})) read_variable(index);
    }
    return std::move(layouts_);
  }

 private:
  [[noreturn]] static void throw_unrecognized_stub(std::string_view text) {
    throw_error(ExitCode::check_failed, "cannot check the layout of kernel parameters: nvcc's launch stubs have `{}`",
                text);
  }

  [[nodiscard]] size_t find_closing_bracket(size_t bracket) const {
    const size_t end = tokens_.find_matching_bracket(bracket);
    if (end == TokenList::kNone || end < bracket)
      throw_unrecognized_stub(tokens_.join_tokens(bracket - 1, bracket + 4));
    return end;
  }

  [[nodiscard]] std::string join_without_spaces(size_t first, size_t last) const {
    return replace_all(tokens_.join_tokens(first, last), " ", "");
  }

  // __cudaSetupArg(parameter, offset); ... __cudaLaunch(((char *)((signature)kernel)), ...)
  void read_kernel(size_t launch, const std::vector<size_t>& arguments) {
    if (arguments.empty()) return;
    const size_t first = find_closing_bracket(launch + 3) + 1;
    const size_t last = find_closing_bracket(first);
    const std::string expression = join_without_spaces(first, last);
    const std::vector<size_t> sizes = get_sizes(expression, arguments.size());
    KernelLayout kernel{tokens_.join_tokens(find_closing_bracket(first + 1) + 1, last - 1)};
    for (const size_t argument : arguments) {
      const auto size = sizes.empty() ? std::nullopt : std::optional(sizes[kernel.parameters.size()]);
      kernel.parameters.push_back(
          {tokens_[argument + 2].text, argument, parse_leading_integer(tokens_[argument + 4].text), size});
    }
    layouts_.kernels[expression] = std::move(kernel);
  }

  [[nodiscard]] std::vector<size_t> get_sizes(const std::string& kernel, size_t parameter_count) const {
    if (!parameter_sizes_) return {};
    const auto symbol = symbols_.find(kernel);
    const auto sizes = symbol == symbols_.end() ? parameter_sizes_->end() : parameter_sizes_->find(symbol->second);
    if (sizes == parameter_sizes_->end() || sizes->second.size() != parameter_count) {
      throw_error(ExitCode::check_failed, "cannot check the layout of kernel parameters: the PTX has no entry for `{}`",
                  kernel);
    }
    return sizes->second;
  }

  // __cudaRegisterVariable(handle, __shadow_var(symbol, variable), is_extern, size, ...)
  void read_variable(size_t index) {
    if (tokens_[index + 4] != "__shadow_var") throw_unrecognized_stub(tokens_.join_tokens(index, index + 4));
    const size_t end = find_closing_bracket(index + 5);
    // An extern variable may have an incomplete type. Its definition is checked.
    if (tokens_[end + 2] != "0") return;
    const std::string name = tokens_.join_tokens(index + 8, end - 1);
    // In the host's code, a managed variable is a pointer to its object.
    const bool is_managed = tokens_[index] == "__cudaRegisterManagedVariable";
    layouts_.variables[join_without_spaces(index + 8, end - 1)] = {name, is_managed ? '*' + name : name, index,
                                                                   parse_leading_integer(tokens_[end + 4].text)};
  }

  const TokenList& tokens_;
  std::optional<ParameterSizes> parameter_sizes_;
  std::map<std::string, std::string_view> symbols_;  // by the expression that names the kernel
  DeviceLayouts layouts_;
};

// Writes assertions into the stubs that the host compiles.
class LayoutChecker {
 public:
  explicit LayoutChecker(const DeviceOutput& compiled)
      : tokens_(compiled.stubs), rewriter_(tokens_), compiled_(StubReader(tokens_, compiled.ptx).read_layouts()) {
    assert_layouts(compiled_, "");
  }

  void add_architecture(const DeviceOutput& output) {
    const TokenList tokens(output.stubs);
    assert_layouts(StubReader(tokens, output.ptx).read_layouts(), " for " + output.architecture);
  }

  std::string get_checked_stubs() { return std::string(kAssertionMacro) + rewriter_.apply_edits(); }

 private:
  // nvcc also compiles C++03.
  static constexpr std::string_view kAssertionMacro = R"(#if __cplusplus >= 201103L || defined(_MSC_VER)
#define __cudahost_assert(condition, message) static_assert(condition, message);
#else
#define __cudahost_assert(condition, message) { typedef char __device_layout_differs[(condition) ? 1 : -1]; }
#endif
)";

  // The host cannot reach a kernel or a variable that its own stubs lack.
  void assert_layouts(const DeviceLayouts& layouts, std::string_view suffix) {
    for (const auto& [expression, kernel] : compiled_.kernels) {
      const auto device = layouts.kernels.find(expression);
      if (device != layouts.kernels.end()) assert_parameters(kernel, device->second.parameters, suffix);
    }
    for (const auto& [expression, variable] : compiled_.variables) {
      const auto device = layouts.variables.find(expression);
      if (device == layouts.variables.end()) continue;
      insert_assertion(variable.token, fmt::format("sizeof({}) == {}", variable.host_object, device->second.size),
                       "the variable " + variable.name, fmt::format("its size is {}{}", device->second.size, suffix));
    }
  }

  void assert_parameters(const KernelLayout& kernel, const std::vector<ParameterLayout>& device_parameters,
                         std::string_view suffix) {
    std::string previous_end = "0";
    for (size_t index = 0; index < std::min(kernel.parameters.size(), device_parameters.size()); ++index) {
      const ParameterLayout& parameter = kernel.parameters[index];
      const ParameterLayout& device = device_parameters[index];
      const std::string subject = fmt::format("parameter {} of the kernel {}", index + 1, kernel.name);
      if (device.size) {
        insert_assertion(parameter.token, fmt::format("sizeof({}) == {}", parameter.name, *device.size), subject,
                         fmt::format("its size is {}{}", *device.size, suffix));
      }
      insert_assertion(parameter.token,
                       fmt::format("({0} + __alignof({1}) - 1) / __alignof({1}) * __alignof({1}) == {2}", previous_end,
                                   fmt::format("__typeof__({})", parameter.name), device.offset),
                       subject, fmt::format("its offset is {}{}", device.offset, suffix));
      previous_end = fmt::format("{} + sizeof({})", device.offset, parameter.name);
    }
  }

  // Most architectures agree, so most conditions are there already.
  void insert_assertion(size_t index, const std::string& condition, std::string_view subject,
                        std::string_view device_layout) {
    if (!conditions_.emplace(index, condition).second) return;
    const std::string message = fmt::format(
        "cudahost: the host and the device disagree on the layout of {}: on the device {}", subject, device_layout);
    rewriter_.insert_before(index, fmt::format("__cudahost_assert(({}), \"{}\") ", condition,
                                               replace_all(replace_all(message, "\\", "\\\\"), "\"", "\\\"")));
  }

  TokenList tokens_;
  Rewriter rewriter_;
  DeviceLayouts compiled_;
  std::set<std::pair<size_t, std::string>> conditions_;
};

}  // namespace

std::string add_layout_assertions(const DeviceOutput& compiled, const std::vector<fs::path>& other_stub_files) {
  LayoutChecker checker(compiled);
  for (const fs::path& file : other_stub_files) checker.add_architecture(read_device_output(file));
  return checker.get_checked_stubs();
}

std::string read_checked_stubs(const fs::path& stub_file, const Strings& host_arguments) {
  const DeviceOutput compiled = read_device_output(stub_file);
  return add_layout_assertions(compiled, find_other_stub_files(stub_file, compiled.stubs, host_arguments));
}

}  // namespace cudahost
