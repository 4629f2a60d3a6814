// Writes seed_N.hpp into the working directory for each seed N on the command line.
#include <charconv>
#include <fstream>
#include <iostream>
#include <span>
#include <string_view>

#include "source_writer.hpp"

int main(int argc, char** argv) {
  for (const std::string_view argument : std::span(argv, argc).subspan(1)) {
    std::uint32_t seed = 0;
    const auto [end, error] = std::from_chars(argument.data(), argument.data() + argument.size(), seed);
    if (error != std::errc{} || *end != '\0') {
      std::cerr << "seed '" << argument << "' is not an unsigned 32-bit integer\n";
      return 2;
    }
    const std::string path = "seed_" + std::to_string(seed) + ".hpp";
    std::ofstream file(path, std::ios::binary);
    if (!(file << generator::generate_source(seed) << std::flush)) {
      std::cerr << "cannot write " << path << '\n';
      return 2;
    }
  }
}
