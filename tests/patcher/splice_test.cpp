#include "patcher/splice.hpp"

#include "project/xml_file.hpp"
#include "support/encodings.hpp"
#include "support/random_text.hpp"
#include "support/test_directory.hpp"

namespace cudahost::tests {
namespace {

// Well-formed XML with many sequences that resemble the root's end tag.
std::string make_random_project(RandomText& random) {
  const Strings outer_nodes{"\n", " ", "<!-- </Project> -->", "<?note </Project> ?>"};
  const Strings child_nodes{"\n",
                            "\t",
                            "<A/>",
                            "<A b='/>' c=\"&quot;\">\u00e9&amp;</A>",
                            "<![CDATA[</Project>]]>",
                            "<!-- </Project> -->",
                            "<Project></Project>",
                            "<Project />"};
  const std::string start_tag = "<Project" + random.pick_random({"", " ", " a='>'", "\n  xmlns=\"x/\""});
  const std::string rest = random.draw_index(6) == 0 ? "/>"
                                                     : ">" + random.concatenate_random(child_nodes, 8) +
                                                           random.pick_random({"</Project>", "</Project\n>"});
  return random.pick_random({"", "<?xml version=\"1.0\"?>"}) + random.concatenate_random(outer_nodes, 3) + start_tag +
         rest + random.concatenate_random(outer_nodes, 3);
}

TEST(XmlSplice, AddsOneLastChildChangesNoOtherByteAndTwiceEqualsOnce) {
  const TestDirectory scratch;
  const fs::path path = scratch.path("a.props");
  RandomText random(3);
  for (int iteration = 0; iteration < 3000; ++iteration) {
    const std::string original = random.pick_random(make_encoding_variants(make_random_project(random)));
    SCOPED_TRACE(TextFile(original).text());
    ChangeSet change_set;
    change_set.write(path, original);
    change_set.start_edits();
    put_xml_block(change_set, path, "inserted", "  <Inserted />\n");
    const Edit edit = change_set.edits().at(0);

    const XmlFile xml(path, *edit.after);
    ASSERT_STREQ(xml.root().select_node("*[last()]").node().name(), "Inserted");
    const TextFragment& part = edit.parts.at(0);
    ASSERT_EQ(xml.file().encode(replace_all(xml.file().text(), part.inserted_text, part.original_text)), original);
    ASSERT_EQ(part.inserted_text, TextFile(original).convert_line_ends(part.inserted_text));

    put_xml_block(change_set, path, "inserted", "  <Other />\n");
    put_xml_block(change_set, path, "inserted", "  <Inserted />\n");
    ASSERT_EQ(change_set.read(path), edit.after);
  }
}

TEST(XmlSplice, KeepsTheBytesOfAnotherCodePage) {
  TestDirectory scratch;
  const fs::path path = scratch.write("a.props", "<Project><!-- caf\xE9 -->\n</Project>");
  ChangeSet change_set;
  put_xml_block(change_set, path, "x", "");
  EXPECT_EQ(change_set.read(path), "<Project><!-- caf\xE9 -->\n  <!-- begin x -->\n  <!-- end x -->\n</Project>");
}

TEST(XmlSplice, RefusesHalfABlock) {
  TestDirectory scratch;
  const fs::path path = scratch.write("a.props", "<Project><!-- begin x --></Project>");
  ChangeSet change_set;
  EXPECT_THAT([&] { put_xml_block(change_set, path, "x", ""); }, ThrowsError(ExitCode::bad_input, "only a piece"));
}

TEST(XmlFiles, NameTheirFault) {
  const auto parsing = [](const std::string& bytes) { return [bytes] { const XmlFile xml("a.props", bytes); }; };
  const auto nested = [](size_t depth) {
    return "<Project>" + join_strings(Strings(depth - 1, "<a>"), "") + join_strings(Strings(depth - 1, "</a>"), "") +
           "</Project>";
  };
  EXPECT_THAT(parsing("<Project>\n\n<a></Project>"), ThrowsError(ExitCode::bad_input, "at line 3"));
  EXPECT_THAT(parsing("<Project><a>"), ThrowsError(ExitCode::bad_input, "not well-formed"));
  for (const char* bytes : {"", "<Other/>", "<Project/><Project/>", "<Project/>x"}) {
    EXPECT_THAT(parsing(bytes), ThrowsError(ExitCode::bad_input, "not one Project element")) << bytes;
  }
  EXPECT_THAT(parsing(make_encoding_variants("<Project/>")[4].substr(2)),
              ThrowsError(ExitCode::bad_input, "byte-order mark"));
  EXPECT_THAT(parsing(make_encoding_variants("<Project/>")[4] + "x"),
              ThrowsError(ExitCode::bad_input, "byte-order mark"));
  EXPECT_NO_THROW(parsing(nested(256))());
  for (const size_t depth : {257U, 200000U})
    EXPECT_THAT(parsing(nested(depth)), ThrowsError(ExitCode::bad_input, "deeper than 256"));
}

}  // namespace
}  // namespace cudahost::tests
