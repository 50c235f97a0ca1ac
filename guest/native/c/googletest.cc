// The driver of tests in GoogleTest: a listener in place of the one that prints.

#include <cstdlib>
#include <string>

#include "framework.h"
#include "report.h"

namespace {

std::string name_of(const testing::TestInfo& test) {
  return std::string(test.test_suite_name()) + '.' + test.name();
}

class Reporter : public testing::EmptyTestEventListener {
  // Every test is planned, so one that a filter leaves out counts as not run.
  void OnTestProgramStart(const testing::UnitTest& all) override {
    for (int suite = 0; suite < all.total_test_suite_count(); ++suite) {
      for (int index = 0; index < all.GetTestSuite(suite)->total_test_count(); ++index) {
        const testing::TestInfo& test = *all.GetTestSuite(suite)->GetTestInfo(index);
        const std::string name = name_of(test);
        proctor_plan(name.c_str());
        if (!test.should_run() && name.find("DISABLED_") != std::string::npos) {
          proctor_skipped(name.c_str(), "disabled");
        }
      }
    }
  }

  void OnTestStart(const testing::TestInfo& test) override { proctor_start(name_of(test).c_str()); }

  void OnTestEnd(const testing::TestInfo& test) override {
    const std::string name = name_of(test);
    const testing::TestResult& result = *test.result();
    any_ran_ = true;
    for (int index = 0; index < result.total_part_count(); ++index) {
      const testing::TestPartResult& part = result.GetTestPartResult(index);
      if (!part.failed()) continue;
      any_failed_ = true;
      // An uncaught exception has no place.
      if (part.file_name() == nullptr) {
        return proctor_case(name.c_str(), "runtime_error", part.message());
      }
      const std::string place = part.file_name() + (':' + std::to_string(part.line_number()));
      return proctor_case(name.c_str(), "wrong_answer", (place + ": " + part.message()).c_str());
    }
    if (result.Skipped()) return proctor_skipped(name.c_str(), "skipped by the tests");
    proctor_case(name.c_str(), nullptr, nullptr);
  }

  void OnTestProgramEnd(const testing::UnitTest& all) override {
    if (!any_ran_) proctor_end("incomplete", "no test ran");
    if (all.Failed() && !any_failed_) proctor_end("wrong_answer", "a failure outside any test");
    proctor_end(nullptr, nullptr);
  }

  bool any_ran_ = false, any_failed_ = false;
};

}  // namespace

// For tests without a main of their own.
__attribute__((weak)) int main(int count, char** arguments) {
  testing::InitGoogleTest(&count, arguments);
  return RUN_ALL_TESTS();
}

extern "C" int __real_main(int count, char** arguments);

// The linker's --wrap starts the program here.
extern "C" int __wrap_main(int count, char** arguments) {
  testing::GTEST_FLAG(also_run_disabled_tests) = std::getenv("PROCTOR_ALL") != nullptr;
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new Reporter);
  return __real_main(count, arguments);
}
