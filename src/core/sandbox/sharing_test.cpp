#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "core/base/text.h"
#include "core/sandbox/supervisor.h"

namespace proctor::sandbox {
namespace {

struct Kernel {
  Isolation isolation;
  int landlock_abi;
};

/// A box for tests and one for a solution, at one meeting place.
class SharedFolders : public testing::TestWithParam<Kernel> {
 protected:
  void SetUp() override {
    try {
      run(*tests, ":");
    } catch (const IsolationUnavailable& error) {
      GTEST_SKIP() << error.what();
    }
  }

  std::unique_ptr<Box> make_box(Sharing sharing) const {
    return std::make_unique<Box>(BoxSpec{.isolation = GetParam().isolation,
                                         .disk = 1_MiB,
                                         .newest_landlock_abi = GetParam().landlock_abi,
                                         .sharing = sharing,
                                         .meeting_place = place});
  }

  static Job job(const std::string& script) {
    return {.command = {"/bin/sh", "-c", script},
            .shared_files = {{"given/data", "given\n"}},
            .starts_in_shared_folder = true};
  }

  static Finished run(Box& box, const std::string& script) {
    return run_to_end(box, job(script), Seconds(60));
  }

  /// The tests run `before`, wait for the whole of the solution's job, and run `after`.
  std::string meet(const std::string& before, const std::string& script, const std::string& after) {
    Pipe ready = make_job_pipe();
    Process process(*tests, job(cat(before, "; exec 5>&-; cat <&3; ", after)),
                    {.extra = {ready.write.get()}});
    ready.write.reset();
    read_all(ready.read.get());
    const std::string said = run(*solution, script).output;
    process.finish_sending();
    Supervisor(process, Seconds(60)).next();
    return said + process.output();
  }

  const std::string place = new_scratch_path();
  std::unique_ptr<Box> tests = make_box(Sharing::as_tests);
  std::unique_ptr<Box> solution = make_box(Sharing::as_solution);
};

INSTANTIATE_TEST_SUITE_P(Tiers, SharedFolders,
                         testing::Values(Kernel{Isolation::namespaces, 1000},
                                         Kernel{Isolation::namespaces, 0},
                                         Kernel{Isolation::landlock, 1000},
                                         Kernel{Isolation::landlock, 1}));

TEST_P(SharedFolders, BothJobsUseEachOthersFilesAtOnePath) {
  const std::string path = tests->folders().shared;
  EXPECT_EQ(solution->folders().shared, path);
  EXPECT_EQ(meet("umask 077; mkdir private; echo asked > private/file",
                 "pwd; echo $TMPDIR; cat given/data; echo answered >> private/file",
                 cat("cat ", path, "/private/file")),
            cat(path, '\n', path, "\ngiven\nasked\nanswered\n"));
}

TEST_P(SharedFolders, TheOtherFoldersStayPrivate) {
  const std::string secret = tests->folders().work + "/secret";
  EXPECT_EQ(meet("echo answer > " + secret, "cat " + secret, "cat " + secret), "answer\n");
}

TEST_P(SharedFolders, TheSolutionAddsOnlyRegularFilesAndFolders) {
  const std::string script = R"(
    ln -s /etc/passwd link; mkfifo fifo; mknod device c 0 0
    perl -MSocket -e 'socket(S, AF_UNIX, SOCK_STREAM, 0); bind(S, pack_sockaddr_un("socket"))'
    mkdir $HOME/folder; ln -s /etc/passwd $HOME/link; ln -s /etc/passwd $HOME/folder/link
    perl -e 'link("$ENV{HOME}/link", "linked"); rename("$ENV{HOME}/$_", "moved-$_") for qw(link folder)'
    mkdir made; echo > made/file; mv made/file moved)";
  EXPECT_EQ(meet("ln -s given own", script, "LC_ALL=C ls -F"), "given/\nmade/\nmoved\nown@\n");
}

TEST_P(SharedFolders, ALaterJobFindsNoTrace) {
  meet("echo > first", "mkdir -p a/b; echo > a/b/c; chmod 0 a/b a .", ":");
  EXPECT_EQ(run(*solution, "find . | sort; echo > last").output, ".\n./given\n./given/data\n");
  EXPECT_TRUE(list_folder(place + "/shared").empty());
}

TEST_P(SharedFolders, WhatItHoldsCountsAsDisk) {
  EXPECT_EQ(run(*solution, "for n in 1 2 3; do head -c 500000 /dev/urandom > $n; done").exit.cause,
            Exit::Cause::disk_limit);
}

TEST_P(SharedFolders, TheLastBoxRemovesItAndANewOneMakesItAgain) {
  run(*solution, ":");
  tests.reset();
  EXPECT_TRUE(run(*solution, "echo > file").succeeded());
  solution.reset();
  EXPECT_FALSE(exists(place));
  EXPECT_TRUE(run(*make_box(Sharing::as_tests), "echo > file").succeeded());
}

}  // namespace
}  // namespace proctor::sandbox
