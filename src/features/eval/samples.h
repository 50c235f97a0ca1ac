#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "services/dataset/pool.h"
#include "services/dataset/problem_set.h"
#include "services/dataset/spool.h"

namespace proctor {

struct Sample {
  std::size_t problem;  ///< Its index in the set.
  Candidate attempt;
};

/// The samples of a batch, all checked before any is judged. They wait on disk, each as one line
/// of JSON without the fields that a result adds, so their number costs no memory.
class Samples {
 public:
  /// `language` is that of a sample that names none.
  explicit Samples(std::string language) : language_(std::move(language)) {}

  /// From a file or a pipe; "-" is standard input. Throws InputError.
  void read(const std::string& path);

  /// A sample for each problem that has a reference.
  void take_references(const ProblemSet& problems);

  /// Whether a sample may mean the problem with this id.
  bool mentions(const std::string& id) const { return short_ids_.contains(short_id(id)); }

  /// Finds each sample's problem. Throws InputError for an unknown id or an unfit language.
  void bind(const ProblemSet& problems);

  std::size_t count() const { return count_; }
  const Spool& lines() const { return lines_; }
  std::vector<const Language*> languages() const;

  /// The problems that have samples, in the order of their first.
  const std::vector<ProblemPool::Demand>& demands() const { return demands_; }

  Sample parse(std::string_view line) const;

 private:
  struct Task {
    std::string id;
    std::size_t samples = 0, problem = 0;
    std::map<const Language*, std::size_t> first_lines;
  };

  void add(const Value& fields, std::size_t line);
  Candidate attempt_of(const Value& fields) const;

  std::string language_, path_;
  Spool lines_;
  std::size_t count_ = 0;
  std::vector<Task> tasks_;
  std::map<std::string, std::size_t> task_named_;
  std::set<std::string> short_ids_;
  std::vector<ProblemPool::Demand> demands_;
};

}  // namespace proctor
