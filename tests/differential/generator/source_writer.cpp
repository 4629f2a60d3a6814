#include "source_writer.hpp"

#include "program.hpp"

namespace generator {
namespace {

Category choose_category(Random& random) {
  static const std::vector groups{get_literal_categories(), get_layout_categories(), get_overload_categories(),
                                  get_attribute_categories(), get_builtin_categories()};
  const auto& group = groups[random.draw_index(groups.size())];
  return group[random.draw_index(group.size())];
}

std::string format_definition(Evaluation evaluation, const std::string& index, const std::string& text) {
  if (evaluation == Evaluation::kConstant) return substitute("constexpr Value value_$0 = Value($1);\n", {index, text});
  return substitute("$0inline Value get_value_$1() { return Value($2); }\n",
                    {evaluation == Evaluation::kHostAndDevice ? "HOST_DEVICE " : "", index, text});
}

}  // namespace

std::string generate_source(std::uint32_t seed) {
  Random random(seed);
  const Category category = choose_category(random);
  Program program;
  category.generate(random, program);

  const std::string seed_text = std::to_string(seed);
  std::string definitions = program.declarations;
  std::string fallbacks;
  std::string stores;
  std::string prints;
  std::string checks;
  for (int count = 0; const auto& [evaluation, text] : program.expressions) {
    const std::string index = std::to_string(count++);
    definitions += format_definition(evaluation, index, text);
    fallbacks += format_definition(evaluation, index, "kUnavailable");
    prints += substitute(evaluation == Evaluation::kConstant ? "  print_value($0, \"constant\", $1, value_$1);\n"
                                                             : "  print_value($0, \"runtime\", $1, get_value_$1());\n",
                         {seed_text, index});
    if (evaluation != Evaluation::kHostAndDevice) continue;
    stores += substitute("  results[$0] = get_value_$0();\n", {index});
    checks += substitute("  check_kernel($0, store_values, $1, get_value_$1());\n", {seed_text, index});
  }
  if (!program.condition.empty())
    definitions = substitute("#if $0\n$1#else\n$2#endif\n", {program.condition, definitions, fallbacks});
  if (!stores.empty()) {
    definitions +=
        substitute("#ifdef __CUDACC__\n__global__ void store_values(Value* results) {\n$0}\n#endif\n", {stores});
    prints += substitute("#ifdef __CUDACC__\n$0#endif\n", {checks});
  }
  return substitute("// $0\nnamespace seed_$1_program {\n$2inline void print_values() {\n$3}\n}\n",
                    {std::string(category.name), seed_text, definitions, prints});
}

}  // namespace generator
