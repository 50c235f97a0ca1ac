#include "core/judge/trial.h"

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <utility>

#include "core/judge/lane.h"

namespace proctor {
namespace {

class Concluding : public testing::Test {
 protected:
  Verdict conclude(std::initializer_list<Status> cases) {
    for (const Status status : cases) trial.verdict.cases.push_back({.status = status});
    return std::move(trial).conclude();
  }

  /// The limit that a script passed, or else why it gave no frame.
  Failure failure_of(const std::string& script, Bytes output_limit = 1_MiB) {
    sandbox::Process process(lane.plain_box(), {.command = {"/bin/sh", "-c", script}},
                             {.output_limit = output_limit});
    const auto event = sandbox::Supervisor(process, Seconds(60)).next();
    const std::optional<Failure> limit = trial.finish(process);
    return limit ? *limit : trial.cut_short(event, process);
  }

  Lane lane{nullptr, {.box = {.isolation = sandbox::Isolation::none}}};
  Language language{};
  Submission submission;
  RunSettings settings;
  Trial trial{lane, language, submission, settings};
};

TEST_F(Concluding, EveryCasePassed) {
  EXPECT_EQ(conclude({Status::passed, Status::passed}).status, Status::passed);
}

TEST_F(Concluding, NoCaseIsNoPass) { EXPECT_EQ(conclude({}).status, Status::incomplete); }

TEST_F(Concluding, ACaseThatDidNotRunIsNoPass) {
  EXPECT_EQ(conclude({Status::passed, Status::not_run}).status, Status::incomplete);
}

TEST_F(Concluding, TheFirstFailureDecides) {
  EXPECT_EQ(conclude({Status::not_run, Status::time_limit, Status::wrong_answer}).status,
            Status::time_limit);
}

TEST_F(Concluding, AFailureOutsideTheCasesOverridesTheirPasses) {
  trial.fail(broke_protocol());
  const Verdict verdict = conclude({Status::passed});
  EXPECT_EQ(verdict.status, Status::tampered);
  ASSERT_EQ(verdict.signals.size(), 1U);
  EXPECT_EQ(verdict.signals[0].kind, "broke_protocol");
}

TEST_F(Concluding, EachEarlyEndHasItsStatus) {
  EXPECT_EQ(failure_of("exit 0").status, Status::incomplete);
  EXPECT_EQ(failure_of("kill -USR1 $$").status, Status::runtime_error);
  EXPECT_EQ(failure_of("echo too much", {4}).status, Status::output_limit);
  EXPECT_EQ(failure_of("printf '\\377\\377\\377\\177' >&4").status, Status::tampered);
}

TEST(Failure, ADriverCannotReportAPassAsAFailure) {
  for (const char* status : {"passed", "not_run", "splendid"}) {
    EXPECT_THROW(Failure::read(Value::Map{{"status", status}}), ValueError) << status;
  }
}

}  // namespace
}  // namespace proctor
