#pragma once

#include "features/review/static/reviewer.h"

namespace proctor::static_review {

struct FileReport {
  std::string path;  ///< Empty for code that came without a name.
  Remarks remarks;
};

/// "3 findings: 1 critical, 2 warning."
std::string summary(const std::vector<FileReport>& files);

/// `{findings, summary}`.
Value to_json(const std::vector<FileReport>& files);

/// A SARIF 2.1.0 log.
Value to_sarif(const std::vector<FileReport>& files, std::string_view version);

}  // namespace proctor::static_review
