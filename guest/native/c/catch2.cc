// The driver of tests in Catch2, version 2 or 3: a listener, and the framework's own session.

#define CATCH_CONFIG_RUNNER
#include <string>

#include "framework.h"
#include "report.h"

#if CATCH_VERSION_MAJOR >= 3
using Listener = Catch::EventListenerBase;
#else
using Listener = Catch::TestEventListenerBase;
#endif

namespace {

class Reporter : public Listener {
 public:
  using Listener::Listener;

  void testRunStarting(const Catch::TestRunInfo& run) override {
    Listener::testRunStarting(run);
    for (const auto& test : Catch::getAllTestCasesSorted(*m_config)) {
      if (!test.getTestCaseInfo().isHidden()) proctor_plan(test.getTestCaseInfo().name.c_str());
    }
  }

  void testCaseStarting(const Catch::TestCaseInfo& test) override {
    Listener::testCaseStarting(test);
    name_ = test.name;
    status_ = nullptr;
    message_.clear();
    proctor_start(name_.c_str());
  }

#if CATCH_VERSION_MAJOR >= 3
  void assertionEnded(const Catch::AssertionStats& assertion) override { hear(assertion); }
#else
  bool assertionEnded(const Catch::AssertionStats& assertion) override {
    hear(assertion);
    return true;
  }
#endif

  void testCaseEnded(const Catch::TestCaseStats& test) override {
    Listener::testCaseEnded(test);
    ++ended;
    if (test.totals.testCases.failed > 0 || test.totals.assertions.failed > 0) {
      proctor_case(name_.c_str(), status_ != nullptr ? status_ : "wrong_answer", message_.c_str());
    } else if (test.totals.testCases.passed + test.totals.testCases.failedButOk == 0) {
      proctor_skipped(name_.c_str(), "skipped by the tests");
    } else {
      proctor_case(name_.c_str(), nullptr, nullptr);
    }
  }

  static inline int ended = 0;

 private:
  void hear(const Catch::AssertionStats& assertion) {
    const Catch::AssertionResult& result = assertion.assertionResult;
    if (result.isOk() || status_ != nullptr) return;
    const auto type = result.getResultType();
    const bool crashed = type == Catch::ResultWas::FatalErrorCondition;
    status_ =
        crashed || type == Catch::ResultWas::ThrewException ? "runtime_error" : "wrong_answer";
    message_ = std::string(result.getSourceInfo().file) + ':' +
               std::to_string(result.getSourceInfo().line) + ": " + result.getExpressionInMacro();
    if (result.hasExpandedExpression()) message_ += "\nwhich is " + result.getExpandedExpression();
    for (const Catch::MessageInfo& info : assertion.infoMessages) message_ += '\n' + info.message;
    if (crashed) proctor_end(status_, message_.c_str());
  }

  std::string name_, message_;
  const char* status_ = nullptr;
};

}  // namespace

CATCH_REGISTER_LISTENER(Reporter)

// The linker's --wrap starts the program here.
extern "C" int __wrap_main() {
  const char* const arguments[] = {"tests", "--out", "/dev/null", "--order", "decl"};
  Catch::Session().run(5, arguments);
  if (Reporter::ended == 0) proctor_end("incomplete", "no test ran");
  proctor_end(nullptr, nullptr);
}
