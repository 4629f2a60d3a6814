#pragma once

#include <string>

#include "support/test_directory.hpp"
#include "toolchain/inventory.hpp"

namespace cudahost::tests {

// A machine of either system in a scratch directory, with just the files that discovery and the checks read.
class FakeMachine : public TestDirectory {
 public:
  explicit FakeMachine(bool windows);

  // The first one added is the default. `limit` is the first rejected _MSC_VER, or the last accepted GCC version.
  fs::path add_toolkit(const std::string& version, int limit);
  // The first toolset added to `vs_instance` is its default.
  fs::path add_msvc(const std::string& version, const std::string& vs_instance = "2022/Community");
  void add_msbuild_integration(const std::string& cuda, const std::string& vs_instance = "2022/Community");
  // The first one added is installed as g++, and the others as g++-MAJOR.
  fs::path add_gcc(int major, int glibc_minor = 36);

  void set(const std::string& variable, const std::string& value) { machine_.environment.set(variable, value); }
  // A new Inventory, which discovers everything added so far.
  Inventory& inventory() { return inventory_.emplace(machine_); }

 private:
  Machine machine_;
  std::optional<Inventory> inventory_;
};

}  // namespace cudahost::tests
