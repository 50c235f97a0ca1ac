#include "core/sandbox/stopwatch.h"

#include <gtest/gtest.h>

namespace proctor::sandbox {
namespace {

class Charging : public testing::Test {
 protected:
  Charging() { watch.observe({.activity = Activity::runnable}); }

  /// One second of samples, in which the job has these shares of CPU time and of reported queueing.
  void second(Activity activity, double cpu = 0, double queued = 0) {
    for (int sample = 0; sample < 100; ++sample) {
      usage.cpu += Seconds(cpu / 100);
      usage.queued += Seconds(queued / 100);
      usage.activity = activity;
      watch.wait(Seconds(0.01));
      watch.observe(usage);
    }
  }

  double charged() const { return watch.charged().count(); }

  Usage usage;
  Stopwatch watch;
};

TEST_F(Charging, WorkAndSleepAddUp) {
  second(Activity::runnable, 1);
  second(Activity::asleep);
  EXPECT_NEAR(charged(), 2, 1e-6);
}

TEST_F(Charging, EveryProcessorCounts) {
  second(Activity::runnable, 4);
  EXPECT_NEAR(charged(), 4, 1e-6);
}

TEST_F(Charging, AWaitForAProcessorIsFreeEvenIfTheKernelDoesNotReportIt) {
  for (int count = 0; count < 100; ++count) second(Activity::runnable, 0.01);
  EXPECT_NEAR(charged(), 1, 1e-6);
}

TEST_F(Charging, JobsThatTakeTurnsUnderLoadAreNotAsleep) {
  second(Activity::asleep, 0.1, 0.9);
  EXPECT_NEAR(charged(), 0.1, 1e-6);
}

TEST_F(Charging, AStoppedMachineCostsOneSample) {
  watch.wait(Seconds(3600));
  watch.observe({.activity = Activity::asleep});
  EXPECT_LT(charged(), 0.1);
}

TEST_F(Charging, AWaitInTheKernelCostsLittleButNotNothing) {
  second(Activity::on_disk);
  EXPECT_NEAR(charged(), 0.1, 1e-6);
}

}  // namespace
}  // namespace proctor::sandbox
