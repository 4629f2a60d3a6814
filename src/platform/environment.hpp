#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/path.hpp"
#include "base/text.hpp"
#include "platform/operating_system.hpp"

namespace cudahost {

inline constexpr const char* kListSeparator = kOnWindows ? ";" : ":";

// A copy of a process's environment variables. Names are case-insensitive on Windows.
class Environment {
 public:
  struct NameOrder {
    bool operator()(const std::string& left, const std::string& right) const;
  };
  using Variables = std::map<std::string, std::string, NameOrder>;

  static Environment current();
  // `block` is a sequence of NAME=VALUE strings, each terminated by a null character.
  static Environment parse_block(std::string_view block);

  [[nodiscard]] const Variables& variables() const { return variables_; }
  // Empty when unset.
  [[nodiscard]] std::string get(const std::string& name) const;
  // An empty value unsets.
  void set(const std::string& name, std::string value);

  // For lists such as PATH.
  [[nodiscard]] Paths get_directories(const std::string& name) const;
  void set_directories(const std::string& name, const Paths& directories);
  void prepend_directories(const std::string& name, Paths directories);

  // Searches PATH as a shell would. A `name` with a directory component is treated as a path.
  [[nodiscard]] std::optional<fs::path> find_program(const std::string& name) const;

 private:
  void add(std::string_view assignment);

  Variables variables_;
};

}  // namespace cudahost
