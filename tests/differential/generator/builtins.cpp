#include "program.hpp"

namespace generator {
namespace {

void require_builtin(Program& program, const std::string& name) { program.condition = "__has_builtin(" + name + ")"; }

// Nonzero in its low 32 bits, since clz and ctz of zero are undefined.
std::string draw_operand(Random& random) {
  const std::uint64_t bits = random.draw_bits();
  const std::uint64_t value = bits >> random.draw_index(64) | 1U;
  return std::to_string(value << random.draw_index(32)) + "ULL";
}

// Evaluates `pattern` in one context, since each may stop the build. $0 is the operand.
void add_call(Random& random, Program& program, const std::string& pattern) {
  const std::string operand = draw_operand(random);
  switch (random.draw_index(3)) {
    case 0:
      return program.add_constant(pattern, {operand});
    case 1:
      return program.add_host_value(pattern, {"load_volatile(" + operand + ")"});
    default:
      return program.add_runtime_value(pattern, {"load_volatile(" + operand + ")"});
  }
}

void add_builtin_call(Random& random, Program& program, const std::string& name, const std::string& arguments) {
  require_builtin(program, name);
  add_call(random, program, name + arguments);
  program.add_constant("TYPE_INDEX(" + name + arguments + ")", {"1"});
}

void generate_bit_count(Random& random, Program& program) {
  const std::string name =
      substitute("__builtin_$0$1", {random.choose_string({"clz", "ctz", "popcount", "parity", "ffs", "clrsb"}),
                                    random.choose_string({"", "l", "ll"})});
  add_builtin_call(random, program, name, "($0)");
}

void generate_bit_permutation(Random& random, Program& program) {
  const std::string operation = random.choose_string({"bswap", "bswap", "bitreverse", "rotateleft", "rotateright"});
  const std::string name = "__builtin_" + operation + random.choose_string({"16", "32", "64"});
  add_builtin_call(random, program, name,
                   operation.starts_with("rotate") ? "($0, " + random.draw_number(0, 70) + ")" : "($0)");
}

void generate_overflow(Random& random, Program& program) {
  const std::string name = "__builtin_" + random.choose_string({"add", "sub", "mul"}) + "_overflow";
  require_builtin(program, name);
  program.add_declaration("using Operand = $0;\nusing Result = $1;",
                          {random.choose_integer_type(), random.choose_integer_type()});
  add_call(random, program,
           substitute(
               "[](Operand left, Operand right) { Result result = 0; const bool overflows = $0(left, right, &result); "
               "return Value(result) * 2 + overflows; }($1, Operand($2))",
               {name, "Operand($0)", draw_operand(random)}));
}

void generate_carry(Random& random, Program& program) {
  const std::string suffix = random.choose_string({"", "l", "ll"});
  const std::string name = "__builtin_" + random.choose_string({"addc", "subc"}) + suffix;
  require_builtin(program, name);
  program.add_declaration("using Word = decltype(0u$0);", {suffix});
  // Older compilers do not evaluate these in a constant expression.
  const std::string call = substitute(
      "[](Word left) { Word carry = 0; const Word result = $0(left, Word($1), $2, &carry); "
      "return Value(result) * 2 + carry; }(load_volatile(Word(~$3)))",
      {name, draw_operand(random), random.draw_number(0, 1), draw_operand(random)});
  if (random.draw_bool()) return program.add_host_value(call);
  program.add_runtime_value(call);
}

void generate_hint(Random& random, Program& program) {
  if (random.draw_bool()) return add_builtin_call(random, program, "__builtin_expect", "($0, 1)");
  add_builtin_call(random, program, "__builtin_expect_with_probability", "($0, 1, 0.5)");
}

void generate_library_function(Random& random, Program& program) {
  const std::string call = random.choose_string(
      {"__builtin_strlen(\"" + random.draw_number(0, 99999) + "\")", R"(__builtin_memcmp("ab", "ac", 2) < 0)",
       "__builtin_isnan(__builtin_nan(\"\")) != 0", "__builtin_isinf(__builtin_huge_val()) != 0",
       "__builtin_inff() > 1", "__builtin_fabs(-2.5) * 2", "__builtin_copysign(3.0, -1.0) < 0",
       "__builtin_constant_p(1 + 2)", "__builtin_bit_cast(unsigned, " + random.draw_number(0, 999) + ".25f)"});
  require_builtin(program, call.substr(0, call.find('(')));
  add_call(random, program, call);
}

void generate_constant_evaluation(Random& random, Program& program) {
  require_builtin(program, "__builtin_is_constant_evaluated");
  program.add_declaration(
      "HOST_DEVICE constexpr Value choose(Value value) { return value + __builtin_is_constant_evaluated(); }");
  add_call(random, program, "choose($0)");
}

std::string draw_trait_operand(Random& random) {
  return random.choose_string({random.choose_arithmetic_type(), "const int", "int&", "int&&", "char*", "int[3]",
                               "Empty", "Padded", "Virtual", "Copyable", "Scoped", "int Padded::*",
                               "decltype(nullptr)"});
}

void generate_type_trait(Random& random, Program& program) {
  program.add_declaration(
      "struct Empty {};\nstruct Padded : Empty { char first; int last; };\nenum class Scoped : short {};\n"
      "struct Virtual final { virtual ~Virtual() {} };\nstruct Copyable { Copyable(int); Copyable(const Copyable&); "
      "};");
  const std::string unary =
      random.choose_string({"__is_empty", "__is_pod", "__is_final", "__is_aggregate", "__is_standard_layout",
                            "__is_trivially_copyable", "__has_unique_object_representations",
                            "__has_virtual_destructor", "__is_array", "__is_pointer", "__is_reference", "__is_const",
                            "__is_object", "__is_scoped_enum", "__is_member_pointer", "__is_integral", "__is_signed"});
  const std::string binary = random.choose_string({"__is_same", "__is_base_of", "__is_constructible",
                                                   "__is_nothrow_constructible", "__is_assignable", "__is_convertible",
                                                   "__is_nothrow_convertible", "__is_layout_compatible"});
  const std::string transformation = random.choose_string(
      {"__remove_cv", "__remove_cvref", "__remove_pointer", "__remove_extent", "__decay", "__add_pointer"});
  const std::string name = random.choose_string({unary, unary, binary, transformation});
  require_builtin(program, name);
  std::string pattern = "$0($1)";
  if (name == binary) pattern = "$0($1, $2)";
  if (name == transformation) pattern = "kIsSame<$0($1), $1>";
  for (int count = 0; count < 4; ++count)
    program.add_constant(pattern, {name, draw_trait_operand(random), draw_trait_operand(random)});
}

// No division: on Windows it needs a runtime library that clang-cl does not link by default.
void generate_int128(Random& random, Program& program) {
  program.condition = "defined(__SIZEOF_INT128__)";
  program.add_declaration("using Wide = $0;\nstruct Record { char first; Wide last; };",
                          {random.choose_string({"unsigned __int128", "__uint128_t"})});
  program.add_constant("sizeof(Record) * 100 + alignof(Record)");
  add_call(random, program,
           substitute("(Wide($0) * $1) >> $2", {"$0", draw_operand(random), random.draw_number(0, 100)}));
}

void generate_function_name(Random& random, Program& program) {
  program.add_declaration(
      "template <class T> HOST_DEVICE constexpr Value hash_name($0) { return hash_string($1); }",
      {random.choose_string({"", "T* = nullptr"}),
       random.choose_string({"__PRETTY_FUNCTION__", "__PRETTY_FUNCTION__", "__func__", "__FUNCTION__"})});
  const std::string call = "hash_name<" + random.choose_arithmetic_type() + ">()";
  if (random.draw_bool()) return program.add_constant(call);
  program.add_host_value(call);
}

}  // namespace

std::vector<Category> get_builtin_categories() {
  return {{"builtin/bit_count", generate_bit_count},
          {"builtin/bit_permutation", generate_bit_permutation},
          {"builtin/overflow", generate_overflow},
          {"builtin/carry", generate_carry},
          {"builtin/hint", generate_hint},
          {"builtin/library_function", generate_library_function},
          {"builtin/constant_evaluation", generate_constant_evaluation},
          {"builtin/type_trait", generate_type_trait},
          {"builtin/int128", generate_int128},
          {"builtin/function_name", generate_function_name}};
}

}  // namespace generator
