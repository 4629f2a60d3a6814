#include "program.hpp"

namespace generator {
namespace {

std::string draw_gnu_spelling(Random& random, const std::string& name) {
  return substitute(
      random.choose_string({"__attribute__(($0))", "__attribute__((__$0__))", "__attribute__((unused, $0))"}), {name});
}

// Declares `int function(int)` with the attribute in one of its positions.
void add_function_declaration(Random& random, Program& program, const std::string& name) {
  program.add_declaration(
      random.choose_string({"$0 HOST_DEVICE inline int function(int);", "HOST_DEVICE inline int $0 function(int);",
                            "HOST_DEVICE inline int function(int) $0;",
                            "[[gnu::$1]] HOST_DEVICE inline int function(int);"}),
      {draw_gnu_spelling(random, name), name});
}

void add_function(Random& random, Program& program, const std::string& name) {
  add_function_declaration(random, program, name);
  program.add_declaration("HOST_DEVICE inline int function(int value) { return value * $0 + 1; }",
                          {random.draw_number(2, 99)});
  program.add_constant("noexcept(function(1))");
  program.add_constant("kIsSame<decltype(&function), int (*)(int)>");
  program.add_runtime_value("function(load_volatile($0))", {random.draw_number(0, 999)});
}

void generate_nothrow(Random& random, Program& program) { add_function(random, program, "nothrow"); }

void generate_function_hint(Random& random, Program& program) {
  add_function(
      random, program,
      random.choose_string({"always_inline", "noinline", "const", "pure", "deprecated", "cold", "warn_unused_result"}));
}

void generate_noreturn(Random& random, Program& program) {
  program.add_declaration(random.choose_string({"$0 void stop();", "void stop() $0;", "[[noreturn]] void stop();"}),
                          {draw_gnu_spelling(random, "noreturn")});
  program.add_declaration("inline void throw_number() { throw $0; }", {random.draw_number(1, 999)});
  program.add_declaration("void stop() { throw_number(); throw 0; }");
  program.add_declaration("inline int catch_number() { try { stop(); } catch (int number) { return number; } }");
  program.add_constant("kIsSame<decltype(&stop), void (*)()>");
  program.add_host_value("catch_number()");
}

void generate_data_hint(Random& random, Program& program) {
  program.add_declaration(
      random.choose_string({"struct $0 Record { char first; $1 last; };", "struct Record { char first; $1 last; } $0;",
                            "struct Record { char first; $1 last $0; };", "struct Record { char first; $0 $1 last; };",
                            "typedef $1 Last $0;\nstruct Record { char first; Last last; };"}),
      {draw_gnu_spelling(random, random.choose_string({"unused", "deprecated"})), random.choose_arithmetic_type()});
  program.add_constant("sizeof(Record)");
  program.add_runtime_value("Record{1, true}.last");
}

void generate_may_alias(Random& random, Program& program) {
  program.add_declaration(random.choose_string({"typedef unsigned $0 Word;\nstruct Alias { Word bits; } $0;",
                                                "struct $0 Alias { unsigned bits; };"}),
                          {draw_gnu_spelling(random, "may_alias")});
  program.add_declaration(
      "HOST_DEVICE inline unsigned read_bits(float number) { return reinterpret_cast<Alias*>(&number)->bits; }");
  program.add_constant("sizeof(Alias) * 100 + alignof(Alias)");
  program.add_runtime_value("read_bits(load_volatile($0.5f))", {random.draw_number(0, 999)});
}

// Attributes that change a type, or what a program does.
void generate_semantic(Random& random, Program& program) {
  switch (random.draw_index(3)) {
    case 0:
      program.add_declaration("typedef int Number __attribute__((mode($0)));",
                              {random.choose_string({"QI", "HI", "DI"})});
      program.add_constant("sizeof(Number)");
      break;
    case 1:
      program.add_declaration("typedef $0 Vector __attribute__((vector_size($1)));",
                              {random.choose_string({"short", "int", "float"}), random.choose_string({"8", "16"})});
      program.add_constant("sizeof(Vector)");
      break;
    default:
      program.add_declaration("static int total = 0;\ninline void add_value(int* value) { total += *value; }");
      program.add_declaration(
          "inline int run_scope() { { int value __attribute__((cleanup(add_value))) = $0; } return total; }",
          {random.draw_number(1, 999)});
      program.add_host_value("run_scope()");
  }
}

}  // namespace

std::vector<Category> get_attribute_categories() {
  return {{"attribute/nothrow", generate_nothrow},     {"attribute/function_hint", generate_function_hint},
          {"attribute/noreturn", generate_noreturn},   {"attribute/data_hint", generate_data_hint},
          {"attribute/may_alias", generate_may_alias}, {"attribute/semantic", generate_semantic}};
}

}  // namespace generator
