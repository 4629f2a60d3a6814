#include "program.hpp"

namespace generator {
namespace {

std::string draw_members(Random& random) {
  std::string members;
  for (unsigned count = 1 + random.draw_index(4); count > 0; --count) {
    members +=
        substitute("$0$1 member_$2$3; ", {random.choose_arithmetic_type(), random.choose_string({"", "", "", "*"}),
                                          std::to_string(count), random.choose_string({"", "", "[3]"})});
  }
  return members;
}

// At least the alignment of every member, since alignas may not weaken it.
std::string draw_alignment(Random& random) {
  return random.choose_string({"8", "16", "32", "64", "2 * sizeof(long long)", "alignof(double)"});
}

// Measures `Record`, alone and as a member.
void add_size_values(Program& program) {
  program.add_declaration("struct Outer { char first; Record record; char last; };");
  program.add_constant("sizeof(Record)");
  program.add_constant("alignof(Record)");
  program.add_constant("sizeof(Outer)");
}

// `Record` must have standard layout and a member named `last`.
void add_layout_values(Program& program) {
  add_size_values(program);
  program.add_constant("offsetof(Record, last)");
  program.add_runtime_value("offsetof(Outer, last)");
}

std::string draw_bit_fields(Random& random) {
  std::string fields;
  for (unsigned count = 1 + random.draw_index(5); count > 0; --count) {
    const std::string type = random.choose_integer_type();
    const unsigned maximum_width = type.ends_with("char") || type.ends_with("short") ? 8 : 32;
    if (random.draw_index(5) == 0) fields += substitute("$0 : $1; ", {type, random.choose_string({"0", "3"})});
    fields += substitute("$0 field_$1 : $2; ", {type, std::to_string(count), random.draw_number(2, maximum_width)});
  }
  return fields;
}

void generate_bit_fields(Random& random, Program& program) {
  program.add_declaration("struct Record { $0char last; };", {draw_bit_fields(random)});
  program.add_declaration(
      "HOST_DEVICE constexpr long long truncate(int value) { Record record{}; record.field_1 = value; "
      "return record.field_1; }");
  add_layout_values(program);
  program.add_constant("truncate($0)", {random.draw_number(0, 100000)});
  program.add_runtime_value("truncate(load_volatile(-$0))", {random.draw_number(0, 100000)});
}

void generate_bit_field_promotion(Random& random, Program& program) {
  program.add_declaration("struct Record { $0char last; };", {draw_bit_fields(random)});
  program.add_constant("TYPE_INDEX(+Record{}.field_1)");
}

void generate_alignas(Random& random, Program& program) {
  program.add_declaration(
      random.choose_string({"struct alignas($0) Record { $1$2 last; };", "struct Record { $1alignas($0) $2 last; };",
                            "struct Record { $1$2 last alignas($0); };",
                            "struct Record { $1alignas(double) alignas($0) $2 last; };"}),
      {draw_alignment(random), draw_members(random), random.choose_arithmetic_type()});
  add_layout_values(program);
}

void generate_pragma_pack(Random& random, Program& program) {
  const std::string record = substitute(
      random.choose_string({"struct Record { $0$1 last; };", "struct Record { $0alignas(16) $1 last; };",
                            "struct Record { struct Inner { $0} inner; $1 last; };"}),
      {random.draw_index(3) == 0 ? draw_bit_fields(random) : draw_members(random), random.choose_arithmetic_type()});
  program.add_declaration(
      random.choose_string({"#pragma pack(push, $0)\n$1\n#pragma pack(pop)", "#pragma pack($0)\n$1\n#pragma pack()",
                            "_Pragma(\"pack(push, $0)\") $1 _Pragma(\"pack(pop)\")"}),
      {random.choose_string({"1", "2", "4", "8"}), record});
  add_layout_values(program);
}

void add_attributed_record(Random& random, Program& program, const std::string& attribute) {
  const std::string pattern = random.choose_string(
      {"struct __attribute__(($0)) Record { $1$2 last; };", "struct Record { $1$2 last; } __attribute__(($0));",
       "typedef struct { $1$2 last; } __attribute__(($0)) Record;", "struct [[gnu::$0]] Record { $1$2 last; };",
       "struct Record { $1$2 last __attribute__(($0)); };", "struct Record { $1__attribute__(($0)) $2 last; };",
       "struct Record { $1[[gnu::$0]] $2 last; };", "union __attribute__(($0)) Record { $1$2 last; };",
       "template <class T> struct __attribute__(($0)) Box { $1T last; };\nusing Record = Box<$2>;"});
  program.add_declaration(pattern, {attribute, draw_members(random), random.choose_arithmetic_type()});
  add_layout_values(program);
}

void generate_aligned(Random& random, Program& program) {
  add_attributed_record(random, program,
                        random.choose_string({"aligned(" + draw_alignment(random) + ")",
                                              "__aligned__(" + draw_alignment(random) + ")", "aligned(2)", "aligned"}));
}

void generate_packed(Random& random, Program& program) {
  add_attributed_record(random, program, random.choose_string({"packed", "__packed__"}));
}

void generate_aligned_typedef(Random& random, Program& program) {
  program.add_declaration(random.choose_string({"typedef $0 Aligned __attribute__((aligned($1)));",
                                                "typedef __attribute__((aligned($1))) $0 Aligned;"}),
                          {random.choose_arithmetic_type(), random.choose_string({"1", "2", "8", "16"})});
  program.add_declaration("struct Record { $0Aligned last; };", {draw_members(random)});
  add_layout_values(program);
}

void generate_empty_bases(Random& random, Program& program) {
  program.add_declaration("struct First {};\nstruct Second {};\nstruct Derived : First {};");
  program.add_declaration("struct Record $0 { $1$2};",
                          {random.choose_string({"", ": First", ": First, Second", ": Derived, Second"}),
                           random.choose_string({"", "First first; ", "[[no_unique_address]] Second second; ",
                                                 "[[msvc::no_unique_address]] Second second; "}),
                           draw_members(random)});
  add_size_values(program);
}

void generate_inheritance(Random& random, Program& program) {
  for (const char* name : {"First", "Second"}) {
    program.add_declaration(
        "struct $0 { $1$2};",
        {name, random.choose_string({"", "virtual void run() {} ", "private: "}), draw_members(random)});
  }
  program.add_declaration(
      "struct Record : $0First$1 { $2 last; };",
      {random.choose_string({"", "virtual "}), random.choose_string({"", ", Second", ", virtual Second"}),
       random.choose_arithmetic_type()});
  add_size_values(program);
  program.add_constant("sizeof(int Record::*) * 100 + sizeof(void (Record::*)())");
}

void generate_enumeration(Random& random, Program& program) {
  if (random.draw_bool()) {
    program.add_declaration(
        "enum $0Kind : $1 { kLow, kHigh = $2 };",
        {random.choose_string({"", "class "}), random.choose_integer_type(), random.draw_number(1, 127)});
  } else {
    program.add_declaration(
        "enum $0Kind { kLow = $1, kHigh = $2 };",
        {random.choose_string({"", "", "", "__attribute__((packed)) "}), random.choose_string({"0", "-1"}),
         random.choose_string({"1", "255", "65536", "0x7fffffff", "0x80000000", "0x100000001"})});
    program.add_constant("TYPE_INDEX(+kHigh)");
  }
  program.add_declaration("struct Record { char first; Kind kind; char last; };");
  add_layout_values(program);
  program.add_constant("Kind::kHigh");
  program.add_constant("TYPE_INDEX(static_cast<__underlying_type(Kind)>(0))");
}

void generate_union(Random& random, Program& program) {
  program.add_declaration(
      random.choose_string({"union Record { $0$1char last; };", "struct Record { $0union { $1}; char last; };",
                            "struct Record { union { $0}; $1char last; };"}),
      {draw_members(random), draw_bit_fields(random)});
  add_layout_values(program);
}

}  // namespace

std::vector<Category> get_layout_categories() {
  return {{"layout/bit_fields", generate_bit_fields},
          {"layout/alignas", generate_alignas},
          {"layout/pragma_pack", generate_pragma_pack},
          {"layout/aligned", generate_aligned},
          {"layout/packed", generate_packed},
          {"layout/aligned_typedef", generate_aligned_typedef},
          {"layout/empty_bases", generate_empty_bases},
          {"layout/inheritance", generate_inheritance},
          {"layout/enumeration", generate_enumeration},
          {"layout/union", generate_union},
          {"layout/bit_field_promotion", generate_bit_field_promotion}};
}

}  // namespace generator
