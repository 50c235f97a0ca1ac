#include "services/dataset/summary.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/value/repr.h"

namespace proctor {

std::string summary(const Verdict& verdict) {
  constexpr std::size_t longest_value = 60, longest = 240;
  const CaseResult* failure = verdict.first_failure();
  std::string text = failure && !failure->message.empty() ? failure->message : verdict.message;
  if (failure && failure->expected && failure->got) {
    text = cat("expected ", repr(*failure->expected, longest_value), ", got ",
               repr(*failure->got, longest_value));
  }
  if (text.empty()) text = name(verdict.status);
  if (failure && verdict.cases.size() > 1) text = cat(failure->name, ": ", text);
  text = shorten(trim(text), longest);
  std::ranges::replace(text, '\n', ' ');
  return text;
}

std::string result_text(const Verdict& verdict) {
  if (verdict.status == Status::passed) return "passed";
  return verdict.status == Status::time_limit ? "timed out" : "failed: " + summary(verdict);
}

}  // namespace proctor
