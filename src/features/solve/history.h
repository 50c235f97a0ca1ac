#pragma once

#include <optional>
#include <string>
#include <vector>

#include "features/solve/examiner.h"
#include "services/store/database.h"

namespace proctor::solve {

constexpr std::string_view runner_file = "run_tests.py";

/// A run of the visible cases that the agent asked for, and proctor carried out.
struct TestRun {
  std::string solution;  ///< Its fingerprint.
  Score score;
};

/// What happened while an agent worked.
struct History {
  std::string slug, language;
  Withheld withheld;
  std::optional<Score> claim;
  std::vector<std::string> changed_tests;  ///< Files that were written to, at any time.
  std::vector<TestRun> test_runs;
};

Value to_json(const std::vector<TestRun>& runs);
Value to_json(const Withheld& withheld);

// Both throw ValueError.
std::vector<TestRun> read_test_runs(const Value& list);
Withheld read_withheld(const Value& list);

/// proctor's own account of a run, kept outside the output folder and every sandbox.
struct RunReceipt {
  std::string id;
  std::string folder;             ///< The output folder's real path.
  std::string solution;           ///< The fingerprint of the final one.
  std::string collection, cases;  ///< Where the exercise came from, and its cases' fingerprint.
  History history;
};

class RunReceipts {
 public:
  /// In the state folder, or the one given by `--data`.
  explicit RunReceipts(const std::string& data_folder);

  const std::string& folder() const { return folder_; }
  void add(const RunReceipt& record);
  /// For the page, as a later run may write over the output folder.
  void keep_result(const std::string& id, const Value& result);
  std::optional<RunReceipt> with_id(const std::string& id);
  /// The last run that wrote to that folder.
  std::optional<RunReceipt> for_folder(const std::string& folder);

 private:
  std::optional<RunReceipt> find(std::string_view column, const std::string& value);

  std::string folder_;
  store::Database database_;
};

}  // namespace proctor::solve
