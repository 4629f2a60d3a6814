#include "binary/linked_file.hpp"

#include "binary/binary_images.hpp"
#include "doctor/audit/audit.hpp"
#include "support/test_directory.hpp"

namespace cudahost::tests {
namespace {

constexpr const char* kSystemGcc = "GCC: (Debian 12.2.0-14) 12.2.0";
constexpr const char* kOtherGcc = "GCC: (GNU) 16.1.0";
constexpr const char* kClang = "Debian clang version 19.1.7";
constexpr const char* kCudaRuntime = "GCC: (GNU) 8.5.0 20210514 (Red Hat 8.5.0-20)";

class LinkedFileAudit : public ::testing::Test {
 protected:
  // Each of `units` is an architecture number, which also names the unit.
  void write_elf(const std::string& file, const Strings& signatures, const std::vector<unsigned>& units,
                 bool is_stripped = false) {
    std::string fatbins;
    std::string wrappers;
    std::string names;
    for (const unsigned unit : units) {
      fatbins += make_fatbin(2, unit);
      wrappers += std::string("\xB1\x43\x62\x46\1\0\0\0", 8);
      names += '\0' + fmt::format("tmpxft_0_0-6_unit{}.cudafe1.cpp", unit);
    }
    std::string bytes = make_elf_object({{".comment", join_strings(signatures, std::string(1, '\0'))},
                                         {".nv_fatbin", fatbins},
                                         {".nvFatBinSegment", wrappers},
                                         {".strtab", is_stripped ? "" : names}});
    if (!file.ends_with(".o")) write_field(bytes, 0x10, 3, 2);
    scratch_.write(file, bytes);
  }

  // A program with one unit for each of `is_gcc_unit`, whose two generated functions are in that compiler's order.
  void write_program_with_symbols(const Strings& signatures, const std::vector<bool>& is_gcc_unit) {
    std::string names(1, '\0');
    std::string symbols;
    std::string wrappers;
    const auto add_symbol = [&](const std::string& name, unsigned info) {
      std::string symbol(24, '\0');
      write_field(symbol, 0, names.size(), 4);
      write_field(symbol, 4, info, 1);
      symbols += symbol;
      names += name + '\0';
    };
    for (const bool is_gcc : is_gcc_unit) {
      wrappers += std::string("\xB1\x43\x62\x46\1\0\0\0", 8);
      add_symbol(fmt::format("unit{}.cudafe1.cpp", wrappers.size()), 4);
      if (is_gcc) add_symbol("_ZL26__cudaUnregisterBinaryUtilv", 2);
      add_symbol("_ZL24__sti____cudaRegisterAllv", 2);
      if (!is_gcc) add_symbol("_ZL26__cudaUnregisterBinaryUtilv", 2);
    }
    std::string bytes = make_elf_object({{".comment", join_strings(signatures, std::string(1, '\0'))},
                                         {".nv_fatbin", make_fatbin(2, 80)},
                                         {".nvFatBinSegment", wrappers},
                                         {".symtab", symbols},
                                         {".strtab", names}});
    write_field(bytes, 0x10, 3, 2);
    scratch_.write("app", bytes);
  }

  [[nodiscard]] bool passes(const std::string& host) const { return audit_build({scratch_.path()}, host).has_passed(); }

  TestDirectory scratch_;
};

TEST_F(LinkedFileAudit, IgnoresOnlyNvidiasRuntimeInAProgramWithoutSymbols) {
  write_elf("app", {kSystemGcc, kClang, kCudaRuntime}, {80});
  EXPECT_FALSE(passes("clang++-19"));
  EXPECT_FALSE(passes("g++"));
  write_elf("app", {kSystemGcc, kCudaRuntime}, {80});
  EXPECT_TRUE(passes("g++-12"));
  EXPECT_FALSE(passes("g++-8"));
}

TEST_F(LinkedFileAudit, ReportsEveryProducerOfSeveralUnits) {
  for (const char* file : {"libmixed.so", "partial.o"}) {
    write_elf(file, {kSystemGcc, kClang}, {80, 90});
    const AuditReport report = audit_build({scratch_.path(file)}, "clang++");
    EXPECT_EQ(report.objects.at(0).producers.size(), 2U);
    EXPECT_EQ(report.objects.at(0).architectures, (Strings{"sm_80", "sm_90"}));
    EXPECT_FALSE(report.has_passed());
    EXPECT_FALSE(audit_build({scratch_.path(file)}, "g++").has_passed());
  }
}

TEST_F(LinkedFileAudit, DistinguishesGccFromLlvmByTheOrderOfEachUnitsSymbols) {
  write_program_with_symbols({kSystemGcc, kClang, kCudaRuntime}, {false, false});
  EXPECT_TRUE(passes("clang++-19"));
  write_program_with_symbols({kSystemGcc, kClang, kCudaRuntime}, {true});
  EXPECT_TRUE(passes("g++-12"));
  EXPECT_FALSE(passes("clang++"));
  write_program_with_symbols({kSystemGcc, kClang, kCudaRuntime}, {true, false});
  EXPECT_FALSE(passes("g++"));
  EXPECT_FALSE(passes("clang++"));
  // The system's GCC of Red Hat's release 8 has the signature of NVIDIA's runtime.
  write_program_with_symbols({kCudaRuntime, kClang}, {true});
  EXPECT_FALSE(passes("clang++"));
  EXPECT_TRUE(passes("g++-8"));
  // Either GCC may have compiled the unit.
  write_program_with_symbols({kSystemGcc, kOtherGcc, kClang}, {true});
  EXPECT_TRUE(passes("g++"));
  EXPECT_FALSE(passes("g++-16"));
}

TEST_F(LinkedFileAudit, TakesTheProducersFromTheObjects) {
  write_elf("a.o", {kClang}, {80});
  write_elf("app", {kSystemGcc, kOtherGcc, kClang}, {80, 90});
  EXPECT_FALSE(passes("clang++"));
  write_elf("b.o", {kClang}, {90});
  EXPECT_TRUE(passes("clang++"));
}

TEST_F(LinkedFileAudit, NeedsAnObjectForEachSignatureOfAStrippedProgram) {
  write_elf("a.o", {kSystemGcc}, {80});
  write_elf("app", {kSystemGcc, kClang}, {80}, true);
  EXPECT_FALSE(passes("g++"));
  write_elf("main.o", {kClang}, {});
  EXPECT_TRUE(passes("g++"));
}

TEST_F(LinkedFileAudit, SkipsCMakesDetectionAndNvidiasLibrariesInADirectory) {
  write_elf("a.o", {kClang}, {80});
  write_elf("CMakeFiles/4.4.0/CMakeDetermineCompilerABI_CUDA.bin", {kSystemGcc}, {75});
  write_elf("libcublas.so.13", {}, {90});
  EXPECT_TRUE(passes("clang++"));
  write_elf("libcublas_helpers.so", {}, {90});
  EXPECT_FALSE(passes("clang++"));
}

TEST_F(LinkedFileAudit, FailsForEveryTruncationOfAnObject) {
  write_elf("a.o", {kClang}, {80});
  const std::string object = make_elf_object({{".nv_fatbin", make_fatbin(2, 90)}});
  for (const size_t size : {size_t{8}, size_t{64}, size_t{200}}) {
    scratch_.write("b.o", object.substr(0, size));
    EXPECT_FALSE(passes("clang++")) << size;
  }
}

}  // namespace
}  // namespace cudahost::tests
