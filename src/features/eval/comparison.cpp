#include "features/eval/comparison.h"

#include <map>
#include <optional>

#include "core/base/text.h"
#include "core/value/fields.h"
#include "features/eval/samples.h"
#include "services/dataset/records.h"
#include "services/dataset/row.h"

namespace proctor {
namespace {

constexpr Bytes largest_result = 256_MiB;

struct Counts {
  std::string id;
  std::size_t judged = 0, passed = 0;
  double rate() const { return pass_at_k(judged, passed, 1); }
};

/// The judged samples of a file of results, by problem.
class Run {
 public:
  explicit Run(const std::string& path) {
    std::size_t rows = 0;
    read_records(open_input(path, "the results"), path, {largest_result}, [&](const FileRow& row) {
      try {
        add(FieldReader(row.fields, FieldReader::Leniency::any_case));
        ++rows;
      } catch (const InputError& error) {
        throw InputError(cat(place(path, row.line), ": ", error.what()));
      }
    });
    if (rows == 0) throw InputError(cat('\'', path, "' holds no results"));
    if (problems.empty()) throw InputError(cat('\'', path, "' holds only judge errors"));
  }

  /// The index of the problem with that id, or of the only one that differs by a prefix ("Mbpp/").
  std::optional<std::size_t> find(const std::string& id) const {
    std::vector<std::size_t> near;
    for (auto [at, end] = by_short_id_.equal_range(short_id(id)); at != end; ++at) {
      const std::string& own = problems[at->second].id;
      if (lower(own) == lower(id)) return at->second;
      if (!contains(own, "/") || !contains(id, "/")) near.push_back(at->second);
    }
    return near.size() == 1 ? std::optional(near.front()) : std::nullopt;
  }

  std::vector<Counts> problems;
  std::size_t judge_errors = 0;

 private:
  void add(const FieldReader& result) {
    const std::optional<std::string> id = id_text(sample_id(result.object()));
    const std::optional<bool> passed = result.flag("passed");
    if (!id || !passed) {
      throw InputError(cat("a result needs '", id ? "passed" : "task_id",
                           "': give the files that `proctor eval --out` wrote"));
    }
    if (result["status"].is_string() && result["status"].text() == "judge_error") {
      ++judge_errors;
      return;
    }
    // Samples may spell one problem's id in several ways.
    std::optional<std::size_t> index = find(*id);
    if (!index) {
      index = by_short_id_.emplace(short_id(*id), problems.size())->second;
      problems.push_back({*id});
    }
    ++problems[*index].judged;
    if (*passed) ++problems[*index].passed;
  }

  std::multimap<std::string, std::size_t> by_short_id_;
};

Value interval_of(const Estimate& estimate) { return Value::List{estimate.low, estimate.high}; }

Value to_json(const RunComparison::Side& side) {
  return Value::Map{{"file", side.path},
                    {"samples", side.samples},
                    {"judge_errors", side.judge_errors},
                    {"unpaired_problems", side.unpaired},
                    {"pass_at_1", side.pass_at_1.mean},
                    {"pass_at_1_interval", interval_of(side.pass_at_1)}};
}

}  // namespace

std::string RunComparison::conclusion() const {
  if (difference.low > 0) return "B is better";
  return difference.high < 0 ? "A is better" : "chance may explain the difference";
}

RunComparison compare_runs(const std::string& a, const std::string& b) {
  const Run first(a), second(b);
  RunComparison result{.a = {.path = a, .judge_errors = first.judge_errors},
                       .b = {.path = b, .judge_errors = second.judge_errors}};
  std::vector<double> rates_a, rates_b, differences;
  for (const Counts& ours : first.problems) {
    const std::optional<std::size_t> index = second.find(ours.id);
    if (!index || !first.find(second.problems[*index].id)) continue;
    const Counts& theirs = second.problems[*index];
    rates_a.push_back(ours.rate());
    rates_b.push_back(theirs.rate());
    differences.push_back(theirs.rate() - ours.rate());
    result.a.samples += ours.judged;
    result.b.samples += theirs.judged;
    if (ours.passed > 0 && theirs.passed == 0) result.a.only_solves.push_back(ours.id);
    if (theirs.passed > 0 && ours.passed == 0) result.b.only_solves.push_back(theirs.id);
  }
  if (differences.empty()) {
    throw InputError(cat("the files have no problem in common: their ids look like '",
                         first.problems.front().id, "' and '", second.problems.front().id, '\''));
  }
  result.problems = differences.size();
  result.a.unpaired = first.problems.size() - result.problems;
  result.b.unpaired = second.problems.size() - result.problems;
  result.a.pass_at_1 = estimate_rate(rates_a, result.a.samples);
  result.b.pass_at_1 = estimate_rate(rates_b, result.b.samples);
  result.difference = estimate_difference(differences);
  return result;
}

Value to_json(const RunComparison& comparison) {
  return Value::Map{{"problems", comparison.problems},
                    {"a", to_json(comparison.a)},
                    {"b", to_json(comparison.b)},
                    {"difference", comparison.difference.mean},
                    {"difference_interval", interval_of(comparison.difference)},
                    {"only_a", Value::strings(comparison.a.only_solves)},
                    {"only_b", Value::strings(comparison.b.only_solves)}};
}

}  // namespace proctor
