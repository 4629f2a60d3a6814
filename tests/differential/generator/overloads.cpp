#include "program.hpp"

namespace generator {
namespace {

// Declares an overload of `choose` for each parameter list, which returns a number of its own.
void add_overloads(Random& random, Program& program, Strings parameter_lists) {
  for (const std::string& parameters : parameter_lists) {
    program.add_declaration("HOST_DEVICE constexpr int choose($0) { return $1; }",
                            {parameters, random.draw_number(1, 1000000)});
  }
}

void add_both_values(Program& program, std::string_view pattern, Strings arguments = {}) {
  program.add_constant(pattern, arguments);
  program.add_runtime_value(pattern, arguments);
}

// Unqualified lookup must skip a dependent base.
void generate_dependent_base(Random& random, Program& program) {
  const std::string outer = random.draw_number(1, 4);
  const std::string inner = random.draw_number(5, 9);
  std::string member;
  switch (random.draw_index(3)) {
    case 0:
      program.add_declaration("constexpr int width = $0;", {outer});
      program.add_declaration("template <class T> struct Base { static constexpr int width = $0; };", {inner});
      member = "T cells[width];";
      break;
    case 1:
      program.add_declaration("using Cell = char[$0];", {outer});
      program.add_declaration("template <class T> struct Base { using Cell = T[$0]; };", {inner});
      member = "Cell cell;";
      break;
    default:
      program.add_declaration("HOST_DEVICE constexpr int get_width() { return $0; }", {outer});
      program.add_declaration(
          "template <class T> struct Base { HOST_DEVICE static constexpr int get_width() { return $0; } };", {inner});
      member = "T cells[get_width()];";
  }
  program.add_declaration("template <class T> struct Tile : Base<T> { $0 };", {member});
  add_both_values(program, "sizeof(Tile<$0>)", {random.choose_arithmetic_type()});
}

// Only argument-dependent lookup finds an overload that is declared after the template.
void generate_later_overload(Random& random, Program& program) {
  const std::string type = random.choose_string({"int", "short", "float", "Local", "other::Remote"});
  program.add_declaration("enum Local {};\nnamespace other { enum Remote {}; }");
  add_overloads(random, program, {random.choose_string({"long long", "double"})});
  program.add_declaration("template <class T> HOST_DEVICE constexpr int call(T value) { return $0(value); }",
                          {random.choose_string({"choose", "choose", "(choose)"})});
  add_overloads(random, program, {type});
  add_both_values(program, "call($0{})", {type});
}

void generate_conversion(Random& random, Program& program) {
  for (int count = 0; count < 3; ++count) {
    program.add_declaration("using Left$0 = $1;\nusing Right$0 = $2;",
                            {std::to_string(count), random.choose_arithmetic_type(), random.choose_arithmetic_type()});
    add_both_values(program, "TYPE_INDEX(Left$0(1) $1 Right$0(2))",
                    {std::to_string(count), random.choose_string({"+", "*", "/", "<"})});
    program.add_constant("TYPE_INDEX(+Left$0(1))", {std::to_string(count)});
  }
}

void declare_conditional(Random& random, Program& program) {
  program.add_declaration("using Left = $0;\nusing Right = $1;",
                          {random.choose_arithmetic_type(), random.choose_arithmetic_type()});
  program.add_declaration("enum Small : short { kSmall };\nextern Left left;\nextern $0 right;",
                          {random.choose_string({"Right", "Left", "const Left"})});
  program.add_declaration("using Result = decltype(true ? $0 : $1);",
                          {random.choose_string({"left", "Left()", "static_cast<Left&&>(left)", "'a'"}),
                           random.choose_string({"right", "Right()", "kSmall", "0"})});
}

void generate_conditional(Random& random, Program& program) {
  declare_conditional(random, program);
  add_both_values(program, "TYPE_INDEX(true ? Left() : Right())");
  program.add_constant("TYPE_INDEX(Result(left))");
}

void generate_conditional_value_category(Random& random, Program& program) {
  declare_conditional(random, program);
  program.add_constant("kIsSame<Result, Result&> + 2 * kIsSame<Result, Result&&>");
}

// A temporary must not bind to a non-const lvalue reference.
void generate_rvalue_binding(Random& random, Program& program) {
  program.add_declaration("struct Item { int value; };\nstruct Derived : Item {};");
  add_overloads(random, program, {"Item&", random.choose_string({"const Item&", "Item&&", "const Item&&", "..."})});
  add_both_values(program, "choose($0)", {random.choose_string({"Item{}", "Derived{}", "Item(Item{1})"})});
}

// A cast to the operand's own type is a prvalue.
void generate_identity_cast(Random& random, Program& program) {
  program.add_declaration("using Number = $0;", {random.choose_arithmetic_type()});
  add_overloads(random, program, {"Number&", "Number&&"});
  program.add_declaration("HOST_DEVICE constexpr int call(Number value) { return choose($0); }",
                          {random.choose_string({"(Number)value", "Number(value)", "static_cast<Number>(value)"})});
  add_both_values(program, "call(1)");
}

void generate_pointer_conversion(Random& random, Program& program) {
  if (random.draw_bool()) {
    add_overloads(random, program, {"const void*", "..."});
    add_both_values(program, "choose($0)",
                    {random.choose_string({"0", "0L", "1 - 1", "false", "'\\0'", "nullptr", "+0"})});
  } else {
    add_overloads(random, program, {random.choose_string({"const char*", "const void*"}), "bool", "void*"});
    add_both_values(program, "choose($0)", {random.choose_string({"\"text\"", "+\"text\"", R"(true ? "a" : "bc")"})});
  }
}

// An implicit conversion may have one user-defined step, which must not be explicit.
void generate_user_conversion(Random& random, Program& program) {
  program.add_declaration("struct Inner { HOST_DEVICE $0constexpr Inner($1) {} };",
                          {random.choose_string({"", "explicit "}), random.choose_arithmetic_type()});
  program.add_declaration("struct Outer { HOST_DEVICE constexpr Outer(Inner) {} };");
  add_overloads(random, program, {random.choose_string({"Inner", "Outer", "const Outer&"}), "..."});
  add_both_values(program, "choose(1)");
}

void generate_hidden_friend(Random& random, Program& program) {
  program.add_declaration("struct Owner { friend HOST_DEVICE constexpr int choose(int, Owner*) { return 0; } };");
  add_overloads(random, program, {random.choose_string({"long, void*", "double, Owner*"})});
  add_both_values(program, "choose(1, $0)", {random.choose_string({"nullptr", "static_cast<Owner*>(nullptr)"})});
}

void generate_narrowing(Random& random, Program& program) {
  program.add_declaration("using Source = $0;\nextern Source source;", {random.choose_arithmetic_type()});
  program.add_declaration("template <class T, class = decltype(T{source})> char (&probe(int))[2];");
  program.add_declaration("template <class T> char probe(...);");
  for (int count = 0; count < 3; ++count)
    program.add_constant("sizeof(probe<$0>(0))", {random.choose_arithmetic_type()});
}

}  // namespace

std::vector<Category> get_overload_categories() {
  return {{"overload/dependent_base", generate_dependent_base},
          {"overload/later_overload", generate_later_overload},
          {"overload/conversion", generate_conversion},
          {"overload/conditional", generate_conditional},
          {"overload/conditional_value_category", generate_conditional_value_category},
          {"overload/rvalue_binding", generate_rvalue_binding},
          {"overload/identity_cast", generate_identity_cast},
          {"overload/pointer_conversion", generate_pointer_conversion},
          {"overload/user_conversion", generate_user_conversion},
          {"overload/hidden_friend", generate_hidden_friend},
          {"overload/narrowing", generate_narrowing}};
}

}  // namespace generator
