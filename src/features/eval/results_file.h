#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/fd.h"
#include "features/eval/outcome.h"
#include "services/dataset/spool.h"

namespace proctor {

/// The file of `--out`: a line for each sample, in order, each written whole and at once. So
/// whenever the program is killed, the file is a valid start with at most a torn last line.
class ResultsFile {
 public:
  /// Changes nothing in the file yet. Throws InputError if it cannot be written, is one of
  /// `inputs`, or is in use.
  ResultsFile(std::string path, const std::vector<std::string>& inputs);
  ~ResultsFile();

  /// Takes up the results that the file has. Throws InputError unless they are those of the first
  /// of `samples`, which has `count`.
  void resume(const Spool& samples, std::size_t count);

  /// What the earlier run found for the next sample, in order; nothing if it has to be judged.
  std::optional<Outcome> next_earlier();

  /// Drops what is not resumed.
  void start();

  /// For every sample in order, also those that were resumed. Throws JudgeError.
  void write(std::string_view sample, const Outcome& outcome);

  std::size_t resumed() const { return earlier_count_; }

 private:
  std::string path_;
  Fd file_;
  bool regular_ = false;

  Spool earlier_;
  Spool::Position next_earlier_ = 0;
  std::size_t earlier_count_ = 0, earlier_taken_ = 0, written_ = 0;
  std::size_t kept_size_ = 0;  ///< Of the whole lines, in bytes.
  bool earlier_errors_ = false;

  /// To replace lines, the file is written again here, and this takes its place once it is as long.
  std::string draft_path_;
  Fd draft_;
};

}  // namespace proctor
