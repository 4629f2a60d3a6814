#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "platform/environment.hpp"
#include "toolchain/toolchain.hpp"

namespace cudahost {

// The headers of the C++ library that a host uses, and of an old libcu++, which tests for the host's builtins.
class CxxLibrary {
 public:
  CxxLibrary(const Toolchain& toolchain, const Environment& environment);

  // The files that change when the library is updated.
  [[nodiscard]] const Paths& get_identifying_files() const { return identifying_files_; }

  struct Header {
    fs::path file;
    std::string text;
  };
  // The host's headers, by the names that #include gives them.
  [[nodiscard]] const std::map<std::string, Header>& get_headers() const { return headers_; }

  // Each builtin that a library tests for, with the headers that lead to the test.
  [[nodiscard]] std::map<std::string, std::set<std::string>> find_tested_builtins() const;

 private:
  std::map<std::string, Header> headers_;
  fs::path cuda_include_;
  Paths identifying_files_;
};

// The names in `header`'s __has_builtin(…) and in the libraries' macros for it.
Strings find_builtins_tested_in(std::string_view header);

// Those of `builtins` that `host` has.
Strings filter_host_builtins(const Strings& builtins, const Host& host, const Environment& environment);

}  // namespace cudahost
