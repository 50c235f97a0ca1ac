#include "features/eval/report/junit.h"

#include "core/base/text.h"
#include "core/value/repr.h"
#include "features/eval/report/markup.h"

namespace proctor::report {
namespace {

constexpr std::size_t longest_value = 4000;

class Suite {
 public:
  explicit Suite(std::string_view name) : name_(escaped(name)) {}

  void add(const CaseResult& result) {
    std::string text;
    for (const auto& [label, value] : {std::pair{"input", &result.input},
                                       {"expected", &result.expected},
                                       {"got", &result.got}}) {
      if (*value) text += cat(label, ": ", repr(**value, longest_value), '\n');
    }
    for (const std::string* part : {&result.message, &result.traceback}) {
      if (!part->empty()) text += cat(trim_end(*part), '\n');
    }
    add(result.name, name(result.status), result.message, text);
  }

  void add(std::string_view test, std::string_view status, std::string_view message,
           std::string_view text) {
    ++tests_;
    cases_ += cat("    <testcase classname=\"", name_, "\" name=\"", escaped(test), '"');
    if (status == "passed") {
      cases_ += "/>\n";
    } else if (status == "not_run") {
      ++skipped_;
      cases_ += "><skipped message=\"not run\"/></testcase>\n";
    } else {
      const bool wrong = status == "wrong_answer";
      ++(wrong ? failures_ : errors_);
      const char* tag = wrong ? "failure" : "error";
      const std::string_view headline = trim(split(message, '\n').at(0));
      cases_ += cat("><", tag, " type=\"", status, "\" message=\"",
                    escaped(headline.empty() ? status : headline), "\">", escaped(text), "</", tag,
                    "></testcase>\n");
    }
  }

  std::string document(Seconds time, std::string_view before, std::string_view after) const {
    const std::string counts = cat("tests=\"", tests_, "\" failures=\"", failures_, "\" errors=\"",
                                   errors_, "\" time=\"", fixed(time.count(), 3), '"');
    return cat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites ", counts,
               ">\n  <testsuite name=\"", name_, "\" ", counts, " skipped=\"", skipped_, "\">\n",
               before, cases_, after, "  </testsuite>\n</testsuites>\n");
  }

 private:
  std::string name_, cases_;
  std::size_t tests_ = 0, failures_ = 0, errors_ = 0, skipped_ = 0;
};

std::string properties(const Verdict& verdict) {
  const auto property = [](std::string_view key, std::string_view value) {
    return cat("      <property name=\"", key, "\" value=\"", escaped(value), "\"/>\n");
  };
  return cat("    <properties>\n", property("status", name(verdict.status)),
             property("integrity", name(verdict.integrity)),
             property("isolation", name(verdict.isolation)),
             property("toolchain", verdict.toolchain), "    </properties>\n");
}

}  // namespace

std::string junit(std::string_view suite_name, const Verdict& verdict, Reveal reveal) {
  Suite suite(suite_name);
  if (reveal == Reveal::failure_class) {
    const std::string counts = cat(verdict.passed(), " of ", verdict.cases.size(), " passed");
    suite.add("all tests", name(verdict.status), counts, counts);
    return suite.document(verdict.wall, properties(verdict), "");
  }
  for (const CaseResult& result : verdict.cases) suite.add(result);
  // Code that does not compile fails no case, and CI must not take skipped cases for a pass.
  if (verdict.status != Status::passed && (!verdict.first_failure() || !verdict.message.empty())) {
    suite.add("the solution", name(verdict.status), verdict.message, verdict.message);
  }
  return suite.document(verdict.wall, properties(verdict),
                        cat("    <system-out>", escaped(verdict.output), "</system-out>\n",
                            "    <system-err>", escaped(verdict.errors), "</system-err>\n"));
}

std::string junit_of_judge_error(std::string_view suite_name, std::string_view message) {
  Suite suite(suite_name);
  suite.add("proctor", "judge_error", message, message);
  return suite.document({}, "", "");
}

}  // namespace proctor::report
