#pragma once

#include <array>
#include <atomic>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "services/dataset/prepared.h"

namespace proctor::request {

/// The fields of a request that describe its tests.
constexpr std::array<std::string_view, 10> suite_fields = {
    "tests", "cases",      "io",      "problem",      "language",
    "entry", "tests_name", "checker", "checker_name", "tolerance"};

/// The tests of a request, for one language. They are prepared on first use, and then shared by
/// every request that has the same.
class Suite {
 public:
  /// Holds one of the two.
  struct Prepared {
    std::optional<Tests> tests;
    std::optional<PreparedProblem> problem;
  };

  /// Throws InputError for fields that do not go together. `size` is theirs, in bytes.
  Suite(Value fields, std::size_t size);

  const Language& language() const { return language_; }
  bool is_problem() const { return is_problem_; }
  /// Of a test program; empty for other tests.
  const std::string& file_name() const { return file_name_; }

  /// Throws InputError or JudgeError, and then tries afresh on the next call.
  const Prepared& prepared(Judge& judge);
  bool being_prepared() const { return being_prepared_; }

  /// About how much memory it holds.
  std::size_t footprint() const { return footprint_; }

 private:
  std::unique_ptr<const Prepared> prepare(Judge& judge) const;

  Value fields_;
  const Language& language_;
  bool is_problem_;
  std::string file_name_;
  std::optional<double> tolerance_;

  std::mutex mutex_;
  std::unique_ptr<const Prepared> prepared_;
  std::atomic<bool> being_prepared_ = false;
  std::atomic<std::size_t> footprint_;
};

/// The suites that were used last, by their content.
class Suites {
 public:
  /// Throws InputError.
  std::shared_ptr<Suite> of(const Value& request);

 private:
  using Recent = std::list<std::pair<std::string, std::shared_ptr<Suite>>>;
  void keep_to_budget();

  std::mutex mutex_;
  Recent recent_;  ///< The latest first.
  std::map<std::string, Recent::iterator> by_digest_;
};

}  // namespace proctor::request
