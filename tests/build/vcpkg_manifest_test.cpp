#include <set>

#include "base/json.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"
#include "support/locations.hpp"
#include "support/test_directory.hpp"

namespace cudahost::tests {
namespace {

// vcpkg has one port for each Boost library, and a distribution has one package for them all.
std::string get_boost_port(std::string_view header) {
  const std::string_view library = header.substr(0, header.find_first_of("/."));
  return library == "version" ? "boost-config" : "boost-" + replace_all(library, "_", "-");
}

std::set<std::string> find_included_boost_ports(const fs::path& directory) {
  std::set<std::string> ports;
  for (const fs::path& file : fs::recursive_directory_iterator(directory)) {
    if (file.extension() != ".cpp" && file.extension() != ".hpp") continue;
    const std::string text = read_file(file);
    for (const std::string_view line : split_lines(text)) {
      const std::string_view header = extract_between(line, "<boost/", ">");
      if (line.starts_with("#include") && !header.empty()) ports.insert(get_boost_port(header));
    }
  }
  return ports;
}

TEST(VcpkgManifest, ListsExactlyThePortsOfTheIncludedBoostHeaders) {
  std::set<std::string> included = find_included_boost_ports(get_repository_root() / "src");
  included.merge(find_included_boost_ports(get_repository_root() / "tests"));

  auto listed =
      Json::parse(read_file(get_repository_root() / "vcpkg.json")).at("dependencies").get<std::set<std::string>>();
  std::erase_if(listed, [](const std::string& port) { return !port.starts_with("boost-"); });
  EXPECT_THAT(listed, ::testing::ContainerEq(included));
}

}  // namespace
}  // namespace cudahost::tests
