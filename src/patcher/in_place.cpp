#include "patcher/in_place.hpp"

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "patcher/splice.hpp"
#include "project/xml_file.hpp"

namespace cudahost {
namespace {

// Returns whether `props` contained the text that `step` replaces.
bool apply_replace_step(ChangeSet& change_set, const fs::path& props, const pugi::xml_node& step) {
  const XmlFile xml(props, *change_set.read(props));
  const std::string search_text = to_lower_ascii(step.attribute("text").value());
  for (const pugi::xpath_node& match : xml.root().select_nodes(step.attribute("in").value())) {
    const char* value = match.node().child_value();
    const size_t position = to_lower_ascii(value).find(search_text);
    if (position == std::string::npos) continue;
    // The whole value is replaced, so that the journal records a fragment long enough to be unique.
    const std::string new_value =
        std::string(value).replace(position, search_text.size(), step.attribute("with").value());
    splice_file(change_set, props, xml.get_offset(value), std::string_view(value).size(), new_value);
    return true;
  }
  return false;
}

}  // namespace

Strings patch_in_place(ChangeSet& change_set, const fs::path& props, std::string_view overlay) {
  if (!change_set.read(props))
    throw_input_error("there is no file {}: give --props one of NVIDIA's \"CUDA X.Y.props\" files", props);
  pugi::xml_document recipe;
  const std::string_view recipe_text = get_embedded_file("patches/cuda-props.xml");
  recipe.load_buffer(recipe_text.data(), recipe_text.size());

  const XmlFile original(props, *change_set.read(props));
  Strings notes;
  for (const pugi::xml_node& step : recipe.document_element()) {
    const std::string_view action = step.name();
    if (action == "Require" && !original.root().select_node(step.attribute("select").value())) {
      throw_input_error(
          "{} is of no shape that cudahost knows, since it has no {}: check the file, or apply without --in-place",
          props, step.attribute("what").value());
    }
    if (action == "Replace" && apply_replace_step(change_set, props, step)) {
      notes.push_back(fmt::format("{} {}", props, step.attribute("note").value()));
    }
    if (action == "AppendOverlay") put_xml_block(change_set, props, "cudahost", overlay);
  }
  return notes;
}

}  // namespace cudahost
