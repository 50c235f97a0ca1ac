#include "services/shell/session.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "core/base/digest.h"
#include "core/base/text.h"

namespace proctor::shell {
namespace {

using sandbox::Isolation;
using End = Result::End;

class SessionTest : public testing::TestWithParam<Isolation> {
 protected:
  void SetUp() override { start({}); }

  void TearDown() override {
    session.reset();
    remove_workspace(home);
  }

  void start(Spec spec) {
    spec.isolation = GetParam();
    spec.folder = home + "/workspace";
    try {
      session.emplace(spec);
    } catch (const sandbox::IsolationUnavailable& error) {
      GTEST_SKIP() << error.what();
    }
  }

  Result run(const std::string& text) { return session->run({.text = text}); }
  std::string output(const std::string& text) {
    const Result result = run(text);
    return result.output + result.errors;
  }

  const std::string home = testing::TempDir() + "session-" + random_token();
  std::optional<Session> session;
};

INSTANTIATE_TEST_SUITE_P(Tiers, SessionTest,
                         testing::Values(Isolation::namespaces, Isolation::landlock),
                         [](const auto& tier) { return std::string(name(tier.param)); });

TEST_P(SessionTest, KeepsItsStateThroughErrors) {
  run("mkdir inner; cd inner; export A=1; f() { echo $A $PWD; }; set -e");
  for (const char* text : {"if then", "echo ${unset?}", "no-such-program", "echo 'open", "false"}) {
    EXPECT_GT(run(text).exit_code, 0) << text;
  }
  EXPECT_EQ(output("f"), cat("1 ", session->workspace_path(), "/inner\n"));
}

TEST_P(SessionTest, SeparatesTheStreamsAndGivesNoInput) {
  const Result result = run("cat; printf 'a!b'; echo c >/dev/stderr; exec >/dev/null; (exit 7)");
  EXPECT_EQ(result.output, "a!b");
  EXPECT_EQ(result.errors, "c\n");
  EXPECT_EQ(result.exit_code, 7);
  EXPECT_EQ(output("echo again"), "again\n");
}

TEST_P(SessionTest, StartsAnewAfterExit) {
  start({.environment = {{"KEPT", "it's\nhere"}}});
  EXPECT_EQ(run("A=1; sleep 30 & exit 3").exit_code, 3);
  EXPECT_EQ(output("echo \"$A$KEPT\""), "it's\nhere\n");
}

TEST_P(SessionTest, ATimeoutEndsOnlyThatCommand) {
  run("A=1; sleep 60 & earlier=$!");
  for (const char* text : {"sleep 30", "while ((SECONDS < 60)); do :; done", "sleep 30 | cat",
                           "sh -c 'trap \"\" INT TERM; sleep 30'", "wait", "timeout 30 yes"}) {
    const Result result = session->run({.text = cat(text, "; A=2"), .timeout = Seconds(0.2)});
    EXPECT_EQ(result.end, End::timed_out) << text;
    EXPECT_FALSE(result.exit_code);
    EXPECT_EQ(output("kill -0 $earlier && echo $A"), "1\n") << text;
  }
}

TEST_P(SessionTest, AShellThatWillNotGiveUpIsReplaced) {
  const char* text = "trap '' INT 55; while ((SECONDS < 30)); do :; done";
  EXPECT_EQ(session->run({.text = text, .timeout = Seconds(0.2)}).end, End::timed_out);
  EXPECT_EQ(output("echo fine"), "fine\n");
}

TEST_P(SessionTest, ShellsAreSeparate) {
  run("A=1; mkdir inner");
  EXPECT_EQ(session->run({.text = "echo x$A", .shell = "other"}).output, "x\n");
  EXPECT_EQ(session->run({.text = "echo x$A", .shell = std::nullopt}).output, "x\n");
  const Result fresh = session->run({.text = "trap 'echo bye' EXIT; false", .shell = std::nullopt});
  EXPECT_EQ(fresh.output, "bye\n");
  EXPECT_EQ(fresh.exit_code, 1);
  const Command apart{
      .text = "echo $A$B ${PWD##*/}; A=3; exit 4", .folder = "inner", .environment = {{"B", "2"}}};
  EXPECT_EQ(session->run(apart).output, "12 inner\n");
  EXPECT_EQ(output("echo $A$B $PWD"), cat("1 ", session->workspace_path(), '\n'));
  session->restart_shell();
  EXPECT_EQ(output("echo x$A"), "x\n");
}

TEST_P(SessionTest, StopEndsACommandAndKeepsTheFiles) {
  session->files().write("a/b.txt", "one\n");
  std::jthread stopper;
  const Result result =
      session->run({.text = "echo two >>a/b.txt; echo; sleep 30", .on_output = [&](auto, auto) {
                      stopper = std::jthread([&] { session->stop(); });
                    }});
  stopper.join();
  EXPECT_EQ(result.end, End::session_stopped);
  EXPECT_THROW(run("true"), NotRunning);
  session->resume();
  EXPECT_EQ(output("echo three >>a/b.txt; touch a/c"), "");
  EXPECT_EQ(session->files().read("a/b.txt"), "one\ntwo\nthree\n");
}

TEST_P(SessionTest, HoldsItsLimitsAndGoesOn) {
  start({.limits = {.memory = 64_MiB, .tasks = 40, .disk = 8_MiB}});
  for (const auto& [text, limit] :
       {std::pair{"{ head -c 200M /dev/zero; sleep 20; } | tail -c 200M", "64 MiB of memory"},
        {"for i in {1..50}; do sleep 20 & done; wait", "40 processes"},
        {"for i in 1 2 3 4; do head -c 4M /dev/zero >$i; done; sleep 20", "in the workspace"}}) {
    const Result result = run(text);
    EXPECT_EQ(result.end, End::over_limit) << text;
    EXPECT_TRUE(contains(result.errors, limit)) << result.errors;
  }
  EXPECT_EQ(output("rm -f 1 2 3 4; ls"), "");
}

TEST_P(SessionTest, SeesNothingBesideItsWorkspace) {
  write_file(home + "/secret", "hidden-content");
  ::setenv("SOME_API_KEY", "hidden-content", 1);
  start({});
  const std::string seen = output(cat("cat ", home, "/secret ../secret /proc/*/environ; env"));
  EXPECT_FALSE(contains(seen, "hidden-content"));
  run(cat("echo x >", home, "/planted; echo x >../planted"));
  EXPECT_FALSE(exists(home + "/planted"));
}

TEST_P(SessionTest, FilesNeverFollowALinkOrOpenAFifo) {
  write_file(home + "/outside/file", "outside");
  ASSERT_EQ(output(cat("ln -s ", home, "/outside out; ln -s out/file link; mkfifo fifo")), "");
  const Workspace& files = session->files();
  for (const char* path : {"out/file", "link", "../outside/file", "a/../../x", "/etc/x", "fifo"}) {
    EXPECT_THROW(files.read(path), FileError) << path;
    EXPECT_THROW(files.write(path, "x"), FileError) << path;
  }
  EXPECT_THROW(files.list("out"), FileError);
  EXPECT_THROW(files.remove("out/file"), FileError);
  files.remove("out");
  EXPECT_EQ(try_read_file(home + "/outside/file"), "outside");
}

TEST_P(SessionTest, FilesAreSafeWhileAShellSwapsLinks) {
  write_file(home + "/outside/file", "outside");
  std::atomic<bool> done = false;
  const std::jthread swapper([&] {
    run(cat("mkdir a; echo inside >a/file; ln -s ", home, "/outside b; ",
            "for i in {1..60}; do mv -T a d; mv -T d a; rm -rf d; mv -T b d; mv -T d b; done"));
    done = true;
  });
  while (!done) {
    try {
      EXPECT_NE(session->files().read("d/file"), "outside");
      session->files().write("d/file", "written");
    } catch (const FileError& error) {
      EXPECT_NE(error.kind, FileError::Kind::too_large);
    }
  }
  EXPECT_EQ(try_read_file(home + "/outside/file"), "outside");
}

}  // namespace
}  // namespace proctor::shell
