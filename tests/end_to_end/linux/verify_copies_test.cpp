#include "platform/files.hpp"
#include "support/verify_fixture.hpp"
#include "verify/artifacts/bundled_libraries.hpp"
#include "verify/copying.hpp"

namespace cudahost::tests {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;

class VerifyCopies : public FakeToolkitVerifyTest {
 protected:
  void create_repository(const std::string& directory, const std::string& ignored_patterns) {
    scratch_.write(directory + "/.gitignore", ignored_patterns);
    ASSERT_THAT(run({"git", "init", "--quiet"}, directory), ExitsWithSuccess());
  }

  // A project whose Makefile runs `recipe`, and then makes a program that exits 0.
  void write_make_project(const std::string& directory, const std::string& recipe) {
    scratch_.write(directory + "/Makefile", "app:\n\t" + recipe + "\n\tcat /bin/true >app && chmod +x app\n");
  }

  // The files below `directory` that contain `text`.
  [[nodiscard]] Strings find_files_with(const std::string& directory, std::string_view text) const {
    Strings names;
    for (const fs::path& file : list_files_recursively(scratch_.path(directory))) {
      if (file.filename() != "cudahost" && read_file(file).contains(text)) names.push_back(file.filename().string());
    }
    return names;
  }

  void build_library(const std::string& name, const std::string& source, const Strings& flags = {}) {
    Strings arguments{"gcc",
                      "-shared",
                      "-fPIC",
                      "-nostdlib",
                      scratch_.write("library.c", source).string(),
                      "-o",
                      name,
                      "-Wl,-soname," + fs::path(name).filename().string()};
    append(arguments, flags);
    ensure_directory(scratch_.path(name).parent_path());
    ASSERT_THAT(run(arguments), ExitsWithSuccess());
  }
};

TEST_F(VerifyCopies, BundlesNothingThatGitIgnoresOrThatLiesOutside) {
  create_repository("tree", "*.env\nprivate/\n");
  write_sample("tree/plain", "");
  write_make_project("tree/made", "ln -s " + scratch_.write("outside/key", "SECRET").string() + " made-link");
  create_repository("tree/made/module", "*.pem\n");
  for (const char* name : {"tree/plain/a.env", "tree/plain/private/key", "tree/made/module/a.pem", "tree/made/b.env"}) {
    scratch_.write(name, "SECRET");
  }
  for (const std::string directory : {"tree/plain", "tree/made"}) {
    fs::create_symlink("../../outside/key", scratch_.path(directory + "/file-link"));
    fs::create_symlink("../../outside", scratch_.path(directory + "/directory-link"));
    fs::create_symlink("../made/b.env", scratch_.path(directory + "/ignored-link"));
  }
  scratch_.write("tree/plain/tracked.env", "PUBLIC");
  scratch_.write("tree/made/module/untracked.txt", "PUBLIC");
  ASSERT_THAT(run({"git", "add", "--force", "plain/tracked.env"}, "tree"), ExitsWithSuccess());

  const VerifyResult result = verify({"tree", "--arch", "80", "--bundle", "bundle"});
  EXPECT_THAT(result.process_result, ExitsWithSuccess("made-link, a link to outside the tree"));
  EXPECT_THAT(find_files_with("bundle", "SECRET"), ElementsAre());
  EXPECT_THAT(find_files_with("bundle", "PUBLIC"), ElementsAre("untracked.txt", "tracked.env"));
  EXPECT_THAT(result.reports[0].notes, Contains(HasSubstr("a.env, ignored-link, private (ignored by git)")));
  EXPECT_THAT(result.reports[0].notes, Contains(HasSubstr("file-link (linked from outside the tree)")));
}

TEST_F(VerifyCopies, ListsAnOmittedLinkOnceForASampleInsideACopiedTree) {
  create_repository("tree", "");
  write_sample("tree/plain", "");
  write_make_project("tree/made", "true");
  fs::create_symlink(scratch_.write("outside/key"), scratch_.path("tree/plain/file-link"));
  EXPECT_THAT(verify({"tree", "--build-dir", "kept"}).reports[0].notes, ElementsAre(HasSubstr("plain: file-link")));
}

TEST_F(VerifyCopies, BundlesOnlyTheSourcesThatAProgramMayOpen) {
  // The appended name stands for one that a -D option puts in the program.
  scratch_.write("app/Makefile", "app:\n\tcp /bin/true app && echo ' defined.cu main.cpp host.h' >>app\n");
  scratch_.write("app/main.cpp", R"(#include "host.h"
#define KERNEL "kernels/My Kernel.cu"
// "commented.cu"
int main() { load("list.txt"); load(name + "_sm90.cu"); load("plugins/"); compile("#include <inline.h>\n"); })");
  scratch_.write("app/kernels/my kernel.cu", "#include \"outer.cuh\"\n// KEPT");
  scratch_.write("app/outer.cuh", "#include <detail/inner.h>\n#include \"outer.cuh\"\n// KEPT");
  scratch_.write("app/filter.cl", "#include \"types.h\"");
  scratch_.write("app/list.txt", "listed.cu");
  scratch_.write("app/README.md", "main.cpp unused.cu");
  scratch_.write("app/sample.json", R"({"files": ["named.cpp"]})");
  scratch_.write("app/test_args.json", R"({"app": {"args": ["--kernel=argument.cu"]}})");
  const Strings kept{"argument.cu", "defined.cu", "detail/inner.h", "fft_sm90.cu",  "inline.h",
                     "linked.cu",   "listed.cu",  "named.cpp",      "plugins/a.cu", "types.h"};
  for (const std::string& name : kept) scratch_.write("app/" + name, "// KEPT");
  fs::create_symlink("linked.cu", scratch_.path("app/current"));
  for (const char* name :
       {"host.h", "unused.cu", "commented.cu", "main.cpp~", "rules.mk", "app.vcxproj", "config.h.in"})
    scratch_.write(fs::path("app") / name, "// OMITTED");

  const VerifyResult result = verify({"app", "--arch", "80", "--bundle", "bundle", "--build-dir", "kept"});
  EXPECT_THAT(find_files_with("bundle", "// KEPT"), ::testing::SizeIs(kept.size() + 2));
  EXPECT_THAT(find_files_with("bundle", "// OMITTED"), ElementsAre());
  EXPECT_THAT(find_files_with("bundle", "int main"), ElementsAre());
  EXPECT_THAT(find_files_with("bundle", "types.h\""), ElementsAre("filter.cl"));
  EXPECT_THAT(find_files_with("kept", "int main"), ElementsAre("main.cpp"));
  EXPECT_THAT(result.reports[0].notes, ElementsAre(HasSubstr("no program names: app/Makefile, app/app.vcxproj"),
                                                   HasSubstr("may open: app/argument.cu")));
  EXPECT_THAT(scratch_.read("bundle/cudahost-bundle.json"), HasSubstr("The bundle leaves out Makefile, app.vcxproj"));
}

TEST_F(VerifyCopies, BundlesTheToolkitsHeadersThatABuildLinksBesideAProgram) {
  const fs::path header = scratch_.write("toolkit/include/groups/sync.h", "// TOOLKIT");
  write_make_project("app", "ln -s " + header.parent_path().string());
  scratch_.write("app/main.cpp", R"(const char* kernel = "#include <groups/sync.h>";)");
  ASSERT_THAT(verify_as_text({"app", "--arch", "80", "--bundle", "bundle"}), ExitsWithSuccess());
  EXPECT_THAT(find_files_with("bundle", "// TOOLKIT"), ElementsAre("sync.h"));
}

TEST_F(VerifyCopies, GivesAPlainSampleTheKernelThatItNames) {
  write_sample("app", "grep -q KERNEL \"kernel.cu\"");
  scratch_.write("app/kernel.cu", "exit # KERNEL\n");
  scratch_.write("app/private.h");
  scratch_.write("app/sample.json", R"({"runs_without_gpu": true})");
  EXPECT_THAT(verify_as_text({"app", "--arch", "80", "--bundle", "bundle"}), ExitsWithSuccess("1 passed"));
  EXPECT_THAT(run_cudahost({"verify", "bundle"}), ExitsWithSuccess("1 passed"));
  EXPECT_FALSE(is_file(scratch_.path("bundle/programs/app/private.h")));
}

TEST_F(VerifyCopies, ReplacesOnlyTheBinariesOfABundleWithoutAList) {
  const auto write_project = [&](const std::string& version) {
    scratch_.write("app/Makefile", "app:\n\tcp /bin/true app && echo " + version + " >>app\n");
  };
  const Strings arguments{"app", "--arch", "80", "--bundle", "bundle"};
  write_project("FIRST");
  scratch_.write("app/input", "original");
  ASSERT_THAT(verify_as_text(arguments), ExitsWithSuccess());
  write_project("SECOND");
  fs::remove(scratch_.path("bundle/.cudahost-files"));
  ASSERT_THAT(verify_as_text(arguments), ExitsWithSuccess());
  EXPECT_THAT(find_files_with("bundle", "SECOND\n"), ElementsAre("app"));

  fs::remove(scratch_.path("bundle/.cudahost-files"));
  for (const std::string file : {"bundle/programs/app/input", "bundle/programs/app/app", "bundle/cudahost"}) {
    fs::rename(scratch_.path(file), scratch_.path("saved"));
    fs::last_write_time(scratch_.write(file, "mine"), fs::file_time_type::clock::now() - std::chrono::hours(24));
    EXPECT_THAT(verify_as_text(arguments), ExitsWithCode(2, file + ", which cudahost did not write"));
    EXPECT_EQ(scratch_.read(file), "mine");
    fs::rename(scratch_.path("saved"), scratch_.path(file));
  }
}

TEST_F(VerifyCopies, BuildsASampleInAnIgnoredDirectoryWithoutItsSecrets) {
  create_repository("tree", "/scratch\n*.env\n");
  write_sample("tree/scratch/app", "");
  scratch_.write("tree/scratch/app/input.txt", "PUBLIC");
  scratch_.write("tree/scratch/app/a.env", "SECRET");
  EXPECT_THAT(verify_as_text({"tree/scratch/app", "--arch", "80", "--bundle", "bundle"}), ExitsWithSuccess());
  EXPECT_THAT(find_files_with("bundle", "SECRET"), ElementsAre());
  EXPECT_THAT(find_files_with("bundle", "PUBLIC"), ElementsAre("input.txt"));
}

TEST_F(VerifyCopies, NamesTheCureWhenABuildNeedsAnIgnoredFile) {
  create_repository("tree", "generated/\n");
  scratch_.write("tree/generated/config.h");
  scratch_.write("tree/generated/token", "SECRET");
  write_make_project("tree/app", "cat ../generated/config.h && ! cat ../generated/token");
  EXPECT_THAT(verify({"tree/app"})["app"].detail, HasSubstr(R"(git ignores it: add "files": ["../generated"] to )"));
  scratch_.write("tree/app/sample.json", R"({"files": ["../generated/config.h"]})");
  EXPECT_EQ(verify({"tree/app"}).get_verdicts(), (Verdicts{{"app", kNotRun}}));
  scratch_.write("tree/app/sample.json", R"({"files": ["../../outside"]})");
  EXPECT_THAT(verify_as_text({"tree/app"}), ExitsWithCode(2, "which is not inside"));
}

TEST_F(VerifyCopies, WritesNothingThroughALinkOrThroughPwd) {
  write_make_project("app", "echo built | tee named/notes dangling $(PWD)/notes");
  scratch_.write("app/sample.json", R"({"files": ["named"]})");
  scratch_.write("outside/notes", "mine");
  fs::create_symlink("../outside", scratch_.path("app/named"));
  fs::create_symlink(scratch_.path("outside/new"), scratch_.path("app/dangling"));
  environment_.set("PWD", scratch_.path("outside").string());
  const Snapshot before = take_snapshot(scratch_.path("outside"));
  EXPECT_EQ(verify({"app"}).get_verdicts(), (Verdicts{{"app", kNotRun}}));
  EXPECT_EQ(take_snapshot(scratch_.path("outside")), before);
}

TEST_F(VerifyCopies, NamesTheCureWhenTheMakefileItselfIsIgnored) {
  create_repository("app", "Makefile\nconfig.h\n");
  scratch_.write("app/config.h");
  write_make_project("app", "cat config.h");
  EXPECT_THAT(verify({"app"})["app"].detail, HasSubstr(R"(git ignores it: add "files": ["."] to )"));
  scratch_.write("app/sample.json", R"({"files": ["."]})");
  EXPECT_EQ(verify({"app"}).get_verdicts(), (Verdicts{{"app", kNotRun}}));
}

TEST_F(VerifyCopies, LeavesNoSourcesInTheCacheWhenKilled) {
  scratch_.write("app/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(app NONE) # SOURCE
execute_process(COMMAND sh -c "read -r id name state parent rest </proc/$PPID/stat; kill -KILL $parent"))");
  EXPECT_THAT(verify_as_text({"app"}), ExitsWithCode(137));
  EXPECT_THAT(find_files_with("tmp", "# SOURCE"), ElementsAre("CMakeLists.txt"));
  EXPECT_THAT(find_files_with("home", "# SOURCE"), ElementsAre());
}

TEST_F(VerifyCopies, BuildsATreeIfTheCacheIsUnwritable) {
  scratch_.write("home/cache", "a file in the way");
  write_make_project("app", "pwd");
  EXPECT_THAT(verify({"app"})["app"].log, HasSubstr("not cached: it could not be stored"));
}

TEST_F(VerifyCopies, ResetsOneCopyBetweenTheProjectsOfARepository) {
  create_repository("tree", "");
  scratch_.write("tree/data/large", "large");
  scratch_.write("tree/data/edited", "original");
  for (const std::string name : {"a", "b"}) {
    scratch_.write("tree/" + name + "/CMakeLists.txt", fmt::format(R"(cmake_minimum_required(VERSION 3.20)
project(app NONE)
execute_process(COMMAND sh -c "(stat -c %i:%w large; cat edited; ls) >{}; echo replaced >edited; touch added"
                WORKING_DIRECTORY ${{CMAKE_SOURCE_DIR}}/../data))",
                                                                   scratch_.path(name + ".txt")));
  }
  EXPECT_THAT(verify_as_text({"tree"}), ExitsWithCode(1, "2 skipped"));
  EXPECT_THAT(scratch_.read("a.txt"), HasSubstr("originaledited\nlarge\n"));
  EXPECT_EQ(scratch_.read("b.txt"), scratch_.read("a.txt"));
}

TEST_F(VerifyCopies, GivesSamplesOneCopyOfLargeDataUntilOneWritesToIt) {
  add_gpu();
  fs::resize_file(scratch_.write("app/large", "original"), std::uintmax_t{17} << 20U);
  const std::string record =
      fmt::format("stat -c %i:%w large >>{}; head -c 8 large | grep original", scratch_.path("copies"));
  for (const char* name : {"app/a.cu", "app/b.cu"}) scratch_.write(name, "# int main()\n" + record + '\n');
  EXPECT_THAT(verify_as_text({"app", "--build-dir", "kept"}), ExitsWithSuccess("2 passed"));
  const std::string copies = scratch_.read("copies");
  EXPECT_EQ(split_lines(copies).at(0), split_lines(copies).at(1));
  EXPECT_TRUE(fs::equivalent(scratch_.path("kept/a/large"), scratch_.path("kept/b/large")));

  for (const char* name : {"app/a.cu", "app/b.cu"})
    scratch_.write(name, "# int main()\n" + record + " && echo changed 1<>large\n");
  EXPECT_THAT(verify_as_text({"app", "--jobs", "1"}), ExitsWithSuccess("2 passed"));
  EXPECT_EQ(read_file(scratch_.path("app/large"), 8), "original");
}

TEST_F(VerifyCopies, RunsABundleWithOneCopyOfLargeDataUntilAProgramWritesToIt) {
  fs::resize_file(scratch_.write("app/large", "original"), std::uintmax_t{17} << 20U);
  const std::string script = fmt::format(
      "# int main()\nstat -c %i:%w large >>{}; head -c 8 large | grep original || exit 1\n"
      "[ -z \"$WRITE\" ] || echo changed 1<>large\n",
      scratch_.path("copies"));
  for (const char* name : {"app/a.cu", "app/b.cu"}) scratch_.write(name, script);
  ASSERT_THAT(verify_as_text({"app", "--bundle", "bundle"}), ExitsWithSuccess());
  // As an archive does, this separates the hard links.
  copy_one_file(scratch_.path("app/large"), scratch_.path("bundle/programs/b/large"));
  add_gpu();
  EXPECT_THAT(run_cudahost({"verify", "bundle", "--jobs", "2"}), ExitsWithSuccess("2 passed"));
  const std::string copies = scratch_.read("copies");
  EXPECT_EQ(split_lines(copies).at(0), split_lines(copies).at(1));

  environment_.set("WRITE", "1");
  EXPECT_THAT(run_cudahost({"verify", "bundle", "--jobs", "1"}), ExitsWithSuccess("2 passed"));
  EXPECT_EQ(read_file(scratch_.path("bundle/programs/a/large"), 8), "original");
}

TEST_F(VerifyCopies, ReplacesOnlyItsOwnFilesInTheBuildDirectory) {
  write_sample("app", "");
  for (const char* name : {"app/edited", "app/removed", "app/updated", "app/linked/file"})
    scratch_.write(name, "first");
  ASSERT_THAT(verify_as_text({"app", "--build-dir", "kept"}), ExitsWithSuccess());
  scratch_.write("kept/app/edited", "mine");
  scratch_.write("kept/app/added", "mine");
  fs::rename(scratch_.path("kept/app/linked"), scratch_.path("elsewhere"));
  fs::create_symlink("../../elsewhere", scratch_.path("kept/app/linked"));
  fs::remove(scratch_.path("app/removed"));
  for (const char* name : {"app/edited", "app/added", "app/updated", "app/linked/file"}) scratch_.write(name, "second");

  EXPECT_THAT(verify_as_text({"app", "--build-dir", "kept"}), ExitsWithSuccess("edited is not cudahost's file"));
  EXPECT_THAT(find_files_with("kept", "mine"), ElementsAre("added", "edited"));
  EXPECT_THAT(find_files_with("kept", "second"), ElementsAre("updated"));
  EXPECT_THAT(find_files_with("kept", "first"), ElementsAre());
  EXPECT_EQ(scratch_.read("elsewhere/file"), "first");

  scratch_.write("kept/app/app", "my program");
  EXPECT_THAT(verify_as_text({"app", "--build-dir", "kept"}), ExitsWithCode(2, "would overwrite"));
  EXPECT_EQ(scratch_.read("kept/app/app"), "my program");
}

TEST_F(VerifyCopies, BundlesThePartsOfCudnnAndNotTheDriversLibraries) {
  const Strings names{"libcudnn.so.9", "libnvcuvid.so.1", "libnvoptix.so.1"};
  Strings flags{"-Wl,--no-as-needed,-rpath," + scratch_.path("lib").string()};
  for (const std::string& name : names) {
    build_library("lib/" + name, "");
    flags.push_back("lib/" + name);
  }
  build_library("program", "", flags);
  for (const char* name :
       {"libcudnn_graph.so.9", "libcudnn_graph.so.9.1.0", "libnvrtc.so.13", "libnvrtc-builtins.so.13.0"}) {
    fs::copy_file(scratch_.path("lib/libcudnn.so.9"), scratch_.path("lib") / name);
  }
  Strings bundled;
  for (const fs::path& library : find_libraries_to_bundle(scratch_.path("program"), {.environment = environment_})) {
    bundled.push_back(library.filename().string());
  }
  EXPECT_THAT(bundled,
              ElementsAre("libcudnn.so.9", "libcudnn_graph.so.9", "libnvrtc.so.13", "libnvrtc-builtins.so.13.0"));
}

TEST_F(VerifyCopies, RunsABundleWithTheNewerOfTwoCxxRuntimes) {
  // This test's own driver needs the machine's runtime, as an OpenCL driver does.
  scratch_.write("driver.cpp", "#include <iostream>\nint main() { std::cout << 1; }");
  ASSERT_THAT(run({"/usr/bin/g++", "driver.cpp", "-o", "driver"}), ExitsWithSuccess());
  write_sample("app", scratch_.path("driver").string());
  scratch_.write("app/sample.json", R"({"runs_without_gpu": true})");
  ASSERT_THAT(verify_as_text({"app", "--arch", "80", "--bundle", "bundle"}), ExitsWithSuccess());
  for (const auto& [version, verdict] :
       {std::pair("GLIBCXX_3.4", TestStatus::passed), {"GLIBCXX_3.4.999", TestStatus::failed}}) {
    const fs::path script = scratch_.write("versions", fmt::format("{} {{ global: *; }};", version));
    build_library("bundle/lib/libstdc++.so.6", "int symbol;", {"-Wl,--version-script," + script.string()});
    EXPECT_EQ(parse_verify_result(run_cudahost({"verify", "bundle", "--json"}))["app"].verdict, verdict) << version;
  }
}

}  // namespace
}  // namespace cudahost::tests
