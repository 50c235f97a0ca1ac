#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/sandbox/supervisor.h"

// test_sandbox.py has the guards as users meet them. These are the paths that it cannot
// reach.
namespace proctor::sandbox {
namespace {

Finished shell(Box& box, const std::string& script, Job job = {}) {
  job.command = {"/bin/sh", "-c", script};
  return run_to_end(box, job, Seconds(60));
}

/// Landlock as Linux 5.13, 6.8 and 6.12 have it.
class OlderLandlock : public testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    try {
      shell(box, ":");
    } catch (const IsolationUnavailable& error) {
      GTEST_SKIP() << error.what();
    }
  }

  Box box{{.isolation = Isolation::landlock, .newest_landlock_abi = GetParam()}};
};

INSTANTIATE_TEST_SUITE_P(Abi, OlderLandlock, testing::Values(1, 4, 6));

TEST_P(OlderLandlock, AJobSignalsOnlyItsOwnProcesses) {
  EXPECT_EQ(shell(box, "sleep 30 & kill $!; wait $!; echo $?").output, "143\n");
  // SIGCONT, which does no harm if it gets through.
  EXPECT_EQ(shell(box, cat("kill -CONT ", ::getpid(), " || echo refused")).output, "refused\n");
}

TEST_P(OlderLandlock, AFileOutsideCannotBeTruncated) {
  const std::string path = testing::TempDir() + random_token();
  write_file(path, "kept");
  ::chmod(path.c_str(), 0666);
  const Finished finished = shell(
      box, cat("perl -e 'truncate($ARGV[0], 0); sysopen(F, $ARGV[0], 01000); print 1' ", path));
  EXPECT_EQ(finished.output, "1") << finished.errors;
  EXPECT_EQ(try_read_file(path), "kept");
  ::unlink(path.c_str());
}

TEST(Box, CollectsFilesButFollowsNoLink) {
  Box box({.isolation = Isolation::none});
  const Finished finished =
      shell(box, "mkdir -p out/a; cp in out/a/b; ln -s /etc/passwd out/link; mkfifo out/pipe",
            {.files = {{"in", "content"}}, .collect = "out"});
  ASSERT_EQ(finished.exit.files.size(), 1U);
  EXPECT_EQ(finished.exit.files[0].name, "a/b");
  EXPECT_EQ(finished.exit.files[0].content, "content");
}

class EachTier : public testing::TestWithParam<Isolation> {
 protected:
  void SetUp() override {
    try {
      shell(box, ":");
    } catch (const IsolationUnavailable& error) {
      GTEST_SKIP() << error.what();
    }
  }

  Box box{{.isolation = GetParam(), .environment = {"WHOSE=box"}}};
};

INSTANTIATE_TEST_SUITE_P(Box, EachTier,
                         testing::Values(Isolation::namespaces, Isolation::landlock,
                                         Isolation::none));

TEST_P(EachTier, RunsAProgramFromMemoryWithTheJobsOwnSettings) {
  const Job job{
      .command = {"sh", "-c", "echo $WHOSE; ulimit -s; ls"},
      .environment = {"WHOSE=job"},
      .stack = 1_MiB,
      .program = std::make_shared<Fd>(make_sealed_file(try_read_file("/bin/sh").value()))};
  for (int run = 0; run < 2; ++run)
    EXPECT_EQ(run_to_end(box, job, Seconds(60)).output, "job\n1024\n");
}

TEST_P(EachTier, StandardStreamsCanBePipes) {
  Pipe input = make_job_pipe();
  Pipe output = make_job_pipe();
  const Process process(box, {.command = {"/bin/cat"}},
                        {.input_pipe = input.read.get(), .output_pipe = output.write.get()});
  output.write.reset();
  write_all(input.write.get(), "echo");
  input = {};
  EXPECT_EQ(read_all(output.read.get()), "echo");
}

TEST(Box, AProgramThatCannotStartIsAFaultNotAnExit) {
  Box missing({.isolation = Isolation::none});
  EXPECT_THROW(run_to_end(missing, {.command = {"/no/such/program"}}, Seconds(60)), JudgeError);
  Box dying({.isolation = Isolation::none, .fork_server = {"/bin/false"}});
  EXPECT_THROW(run_to_end(dying, {}, Seconds(60)), JudgeError);
}

}  // namespace
}  // namespace proctor::sandbox
