#pragma once

#include <map>

#include "features/eval/groups.h"
#include "features/eval/report/output_file.h"
#include "features/eval/samples.h"
#include "features/eval/tally.h"

namespace proctor::report {

/// The HTML file of `eval --report`. Failures wait on disk, so their number costs no memory.
class EvalReport {
 public:
  /// `title` names the inputs.
  EvalReport(std::string title, const ProblemSet& problems)
      : title_(std::move(title)), problems_(problems) {}

  /// For each sample, in order.
  void add(const Sample& sample, const Outcome& outcome);

  void write(OutputFile& file, const Tally& tally, const Groups& groups,
             const std::vector<std::size_t>& ks, Seconds wall);

 private:
  std::string timings();
  void write_failures(OutputFile& file, const Tally& tally) const;

  std::string title_;
  const ProblemSet& problems_;
  std::size_t samples_ = 0, failures_ = 0;
  bool lists_passes_ = false;  ///< A sample that passed with a signal is listed as a failure is.
  Spool failure_rows_;
  std::vector<double> milliseconds_;
  std::multimap<double, std::string, std::greater<>> slowest_;
};

}  // namespace proctor::report
