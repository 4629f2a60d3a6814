#pragma once

namespace cudahost {

// The properties of a compile that determine how its preprocessed text is translated for nvcc's front end.
struct Dialect {
  bool is_microsoft = false;  // the front end emulates MSVC and has no GNU extension
  bool is_clang = false;      // the host is clang, or is built on it
  bool is_device_pass = false;
  int standard_year = 2017;
};

}  // namespace cudahost
