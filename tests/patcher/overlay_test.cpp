#include "patcher/overlay.hpp"

#include <set>

#include "patcher/msbuild_text.hpp"
#include "patcher/opencl_overlay.hpp"
#include "patcher/project_overlay.hpp"
#include "patcher/toolsets.hpp"
#include "support/random_text.hpp"
#include "support/test_directory.hpp"

namespace cudahost::tests {
namespace {

std::string unescape_msbuild(const std::string& text) {
  std::string result;
  for (size_t position = 0; position < text.size(); position += text[position] == '%' ? 3U : 1U) {
    result += text[position] == '%' ? static_cast<char>(std::stoi(text.substr(position + 1, 2), nullptr, 16))
                                    : text[position];
  }
  return result;
}

TEST(MsbuildLiteral, AnyTextComesBackWithNoSyntaxLeftInIt) {
  RandomText random(4);
  for (int iteration = 0; iteration < 20000; ++iteration) {
    const std::string text = random.make_random_text();
    const std::string literal = escape_msbuild_literal(text);
    ASSERT_TRUE(std::ranges::all_of(literal, [](char character) { return character >= ' ' && character <= '~'; }))
        << literal;
    pugi::xml_document document;
    ASSERT_TRUE(document.load_string(fmt::format("<a b=\"{0}\">({0})</a>", literal).c_str())) << literal;
    const std::string value = document.child("a").attribute("b").value();
    ASSERT_EQ(document.child("a").child_value(), "(" + value + ")");
    ASSERT_EQ(value.find_first_of("$@;'*?`"), std::string::npos) << value;
    ASSERT_EQ(unescape_msbuild(value), text);
  }
}

HostInvocation make_shim_invocation(HostKind kind, const Version& version) {
  return {{{}, {kind, version, "llvm/bin/compiler.exe"}}, {}, {}, Shim{.directory = "shim"}};
}

// MSBuild 4.0 stops at an element or an attribute that it does not know, whatever its condition.
void expect_msbuild_4_elements(const pugi::xml_node& node) {
  static const std::map<std::string, Strings> known_elements{
      {"Project", {"xmlns"}},
      {"Import", {"Project"}},
      {"PropertyGroup", {}},
      {"ItemGroup", {}},
      {"ItemDefinitionGroup", {}},
      {"ProjectExtensions", {}},
      {"Target", {"Name", "BeforeTargets", "AfterTargets", "DependsOnTargets", "Outputs"}},
      {"Error", {"Code", "Text"}},
      {"Warning", {"Code", "Text"}},
      {"Delete", {"Files", "ContinueOnError"}},
      {"Move", {"SourceFiles", "DestinationFiles", "ContinueOnError"}},
      {"Touch", {"Files"}},
      {"SetEnv", {"Name", "Value", "Prefix"}},
      {"MakeDir", {"Directories", "ContinueOnError"}},
      {"ReadLinesFromFile", {"File"}},
      {"WriteLinesToFile", {"File", "Lines", "Encoding", "Overwrite", "ContinueOnError"}},
      {"Output", {"TaskParameter", "PropertyName"}}};
  const bool allows_any_name = !node.select_node("ancestor::*[contains(name(), 'Group')]").node().empty();
  ASSERT_TRUE(allows_any_name || known_elements.contains(node.name())) << node.name();
  for (const pugi::xml_attribute& attribute : node.attributes()) {
    Strings allowed = allows_any_name ? Strings{"Include"} : known_elements.at(node.name());
    allowed.emplace_back("Condition");
    EXPECT_THAT(allowed, ::testing::Contains(attribute.name())) << node.name();
  }
  if (std::string_view(node.name()) == "ProjectExtensions") return;
  for (const pugi::xpath_node& child : node.select_nodes("*")) expect_msbuild_4_elements(child.node());
}

void expect_msbuild_4(const std::string& text) {
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(text.c_str()));
  EXPECT_STREQ(document.document_element().attribute("xmlns").value(),
               "http://schemas.microsoft.com/developer/msbuild/2003");
  expect_msbuild_4_elements(document.document_element());
  static const std::set<std::string_view> functions{"MSBuild]::Unescape",
                                                    "MSBuild]::GetDirectoryNameOfFileAbove",
                                                    "System.IO.File]::GetLastWriteTime",
                                                    "System.IO.Path]::Combine",
                                                    "System.IO.Path]::GetDirectoryName",
                                                    "MSBuild]::MakeRelative",
                                                    "System.Environment]::GetEnvironmentVariable",
                                                    "System.Text.RegularExpressions.Regex]::IsMatch",
                                                    "System.Text.RegularExpressions.Regex]::Match",
                                                    "System.Text.RegularExpressions.Regex]::Replace"};
  for (size_t position = text.find("$(["); position != std::string::npos; position = text.find("$([", position + 1)) {
    EXPECT_THAT(functions, ::testing::Contains(extract_between(std::string_view(text).substr(position), "$([", "(")));
  }
}

TEST(Overlays, UseOnlyWhatMsbuild4Understands) {
  const std::vector<HostInvocation> invocations{make_shim_invocation(HostKind::clang_cl, {19}),
                                                make_shim_invocation(HostKind::icl, {15, 0})};
  const std::vector<OverlayRule> rules{{"v120", "icl", "advice", {invocations[1]}}, {"", "", "advice", invocations}};
  const OpenClSdk sdk{"include", "x64/OpenCL.lib"};
  expect_msbuild_4(format_msbuild_file(format_overlay(Rank::user, rules) + format_opencl_overlay(Rank::user, sdk)));
  expect_msbuild_4(format_command_overlay(rules, "other.targets"));
  expect_msbuild_4(format_binding_file(rules[1]));
  expect_msbuild_4(format_opencl_binding_file(sdk));

  const TestDirectory scratch;
  ChangeSet change_set;
  write_project_overlay(change_set, scratch.path(), {}, {rules, true});
  ASSERT_EQ(change_set.changes().size(), 2);
  for (const Edit& change : change_set.changes()) expect_msbuild_4(*change.after);
}

TEST(Overlays, ACommittedOneCannotNameAProgram) {
  TestDirectory scratch;
  scratch.write(
      "cudahost.targets",
      R"(<Project><ProjectExtensions><CudaHost><Rule Host="tools\cl.exe" /></CudaHost></ProjectExtensions></Project>)");
  ChangeSet change_set;
  EXPECT_THAT([&] { read_project_overlay(change_set, scratch.path()); },
              ThrowsError(ExitCode::bad_input, "is no name"));
}

TEST(Toolsets, FollowIntelsNames) {
  const auto name = [](HostKind kind, const Version& version) { return get_toolset_names({kind, version}).at(0); };
  EXPECT_EQ(name(HostKind::icl, {13, 1}), "Intel C++ Compiler XE 13.0");
  EXPECT_EQ(name(HostKind::icl, {15, 0, 2}), "Intel C++ Compiler XE 15.0");
  EXPECT_EQ(name(HostKind::icl, {19, 1}), "Intel C++ Compiler 19.1");
  EXPECT_EQ(name(HostKind::icl, {2021, 10}), "Intel C++ Compiler 19.2");
  EXPECT_EQ(name(HostKind::icx_cl, {2025, 3}), "Intel C++ Compiler 2025");
}

}  // namespace
}  // namespace cudahost::tests
