#pragma once

#include "features/review/rubric/action.h"
#include "features/review/static/ruff.h"
#include "services/agent/model/endpoint.h"

// Reviews any Python code. Nothing here enters a reward.
namespace proctor::static_review {

struct Remark {
  review::ReviewFinding finding;
  std::int64_t column = 1;
  std::string url;  ///< Of the rule.
  bool from_model = false;
};

using Remarks = std::vector<Remark>;

class Reviewer {
 public:
  /// Throws MissingToolchain.
  explicit Reviewer(sandbox::Isolation isolation);

  /// Ruff's findings for each file, in the order of their lines. Any number of threads may call it.
  std::vector<Remarks> review(const std::vector<File>& files);

 private:
  Remark remark_of(const Value& diagnostic) const;

  Ruff ruff_;
  Value explanations_;  ///< By rule: why it matters, and an example of better code.
};

/// Adds what a model finds beyond `remarks`. Throws JudgeError.
void add_model_findings(Remarks& remarks, const model::Endpoint& endpoint, std::string_view code,
                        std::string_view context);

}  // namespace proctor::static_review
