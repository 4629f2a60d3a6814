#include "transaction/undo.hpp"

#include "patcher/splice.hpp"
#include "platform/files.hpp"
#include "support/encodings.hpp"
#include "support/locations.hpp"
#include "support/test_directory.hpp"
#include "transaction/transaction.hpp"

namespace cudahost::tests {
namespace {

class Undo : public ::testing::Test {
 protected:
  void commit(const ChangeSet& change_set) {
    Backups backups(home_);
    Entry entry;
    for (const Edit& edit : change_set.edits()) entry.files.push_back(backups.record(edit));
    Transaction(home_).commit(change_set, {{entry}}, backups);
  }

  // Returns the files that have conflicts.
  Paths roll_back() {
    Transaction transaction(home_);
    ChangeSet change_set;
    const Paths conflicting_files = undo(transaction.journal().entries.at(0).files, Backups(home_), change_set);
    if (conflicting_files.empty()) transaction.commit(change_set, {}, Backups(home_));
    return conflicting_files;
  }

  void add_block() {
    ChangeSet change_set;
    put_xml_block(change_set, scratch_.write("a.props", "<Project>\n  <A />\n</Project>\n"), "ours", "  <Ours />\n");
    commit(change_set);
  }

  TestDirectory scratch_;
  fs::path home_ = scratch_.path("home");
};

TEST_F(Undo, RemovesTheFragmentFromAFileThatWasEditedAndReencoded) {
  const Strings expected = make_encoding_variants("<Project>\n  <B />\n</Project>\n");
  for (size_t variant_index = 0; variant_index < expected.size(); ++variant_index) {
    add_block();
    scratch_.write("a.props",
                   make_encoding_variants(replace_all(scratch_.read("a.props"), "<A />", "<B />"))[variant_index]);
    EXPECT_EQ(roll_back(), Paths());
    EXPECT_EQ(scratch_.read("a.props"), expected[variant_index]);
  }
}

TEST_F(Undo, KeepsAReplacedOrDeletedFileUnchanged) {
  add_block();
  scratch_.write("a.props", "<Project />");
  EXPECT_EQ(roll_back(), Paths());
  EXPECT_EQ(scratch_.read("a.props"), "<Project />");
  add_block();
  fs::remove(scratch_.path("a.props"));
  EXPECT_EQ(roll_back(), Paths());
  EXPECT_FALSE(is_file(scratch_.path("a.props")));
}

TEST_F(Undo, RemovesOnlyTheFilesAndDirectoriesThatItCreated) {
  ChangeSet change_set;
  for (const char* name : {"new/one/ImportAfter/ours", "new/two/ours"}) change_set.write(scratch_.path(name), "a\nb\n");
  commit(change_set);
  scratch_.write("new/two/theirs");
  const fs::path edited = scratch_.write("new/two/ours", "a\nc\n");
  EXPECT_EQ(roll_back(), Paths{edited});
  scratch_.write("new/two/ours", "a\r\nb\r\n");
  EXPECT_EQ(roll_back(), Paths());
  EXPECT_EQ(take_snapshot(scratch_.path("new")), (Snapshot{{"two", "(directory)"}, {"two/theirs", ""}}));
}

TEST_F(Undo, RejectsADamagedBackup) {
  add_block();
  const std::string applied = scratch_.read("a.props");
  for (const fs::path& backup : list_directory(home_ / "backups")) write_file(backup, "damaged");
  EXPECT_THAT([&] { roll_back(); }, ThrowsError(ExitCode::drift, "missing or damaged"));
  EXPECT_EQ(scratch_.read("a.props"), applied);
}

// tests/transaction/format-1 is a home as release 0.1.0 wrote it, with @ROOT@ for a directory. It never changes.
TEST_F(Undo, AHomeOfFormat1RollsBack) {
  const fs::path fixture = get_repository_root() / "tests/transaction/format-1";
  fs::copy(fixture, scratch_.path(), fs::copy_options::recursive);
  scratch_.write("home/journal.json",
                 replace_all(scratch_.read("home/journal.json"), "@ROOT@", scratch_.path().generic_string()));
  const Entry entry = read_journal(home_).entries.at(0);
  EXPECT_EQ(entry.scope_key.scope, Scope::project);
  EXPECT_EQ(entry.scope_key.project, scratch_.path() / "app");
  EXPECT_EQ(entry.rules.at(0).host, "g++-12");
  EXPECT_EQ(roll_back(), Paths());
  EXPECT_EQ(scratch_.read("app/cudahost.toml"), "host = \"clang++\"\narch = 90\n");
}

TEST(Journals, OfAnotherFormatOrDamagedAreRejected) {
  EXPECT_THAT([] { parse_journal(R"({"format": 2})", "j"); }, ThrowsError(ExitCode::bad_input, "has format 2"));
  for (const char* text : {"", "[]", R"({"format": 1, "entries": [{}], "pending": []})"}) {
    EXPECT_THAT([&] { parse_journal(text, "j"); }, ThrowsError(ExitCode::bad_input, "is damaged")) << text;
  }
}

}  // namespace
}  // namespace cudahost::tests
