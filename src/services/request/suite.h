#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>

#include "core/base/bounded_cache.h"
#include "core/value/fields.h"
#include "services/dataset/prepared.h"
#include "services/dataset/time_limits.h"
#include "services/request/tests_source.h"

namespace proctor::request {

/// The fields of a request that describe its tests.
constexpr auto suite_fields = std::to_array<std::string_view>(
    {"tests", "test_files", "cases", "io", "problem", "format", "language", "entry", "runner",
     "tests_name", "checker", "checker_name", "checker_style", "checker_files", "checker_arguments",
     "interactor", "interactor_name", "tolerance"});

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
  /// The paths of a test program's files; none for other tests.
  const std::vector<std::string>& file_names() const { return file_names_; }

  /// Throws InputError or JudgeError, and then tries afresh on the next call.
  const Prepared& prepared(Judge& judge);
  bool being_prepared() const { return being_prepared_; }

  /// About how much memory it holds.
  std::size_t footprint() const { return footprint_; }

  AutoTimeout auto_timeout;

 private:
  std::unique_ptr<const Prepared> prepare(Judge& judge) const;
  TestsSource source() const;

  FieldReader fields_;
  const Language& language_;
  bool is_problem_;
  std::optional<double> tolerance_;
  std::optional<TestProgram> program_;
  std::vector<std::string> file_names_;

  std::mutex mutex_;
  std::unique_ptr<const Prepared> prepared_;
  std::atomic<bool> being_prepared_ = false;
  std::atomic<std::size_t> footprint_;
};

/// The suites that were used last, by their content. A large one is kept from its second use on.
class Suites {
 public:
  Suites();

  /// Throws InputError.
  std::shared_ptr<Suite> of(const Value& request);

 private:
  BoundedCache<std::string, Suite> by_digest_;
  BoundedCache<std::string, std::weak_ptr<Suite>> used_once_;
};

}  // namespace proctor::request
