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
  Value fields;
};

/// The value of whichever field names a sample's problem, or null.
const Value& sample_id(const Value& fields);

/// The samples of a batch, all checked before any is judged. They wait on disk, each as one line
/// of JSON without the fields that a result adds, so their number costs no memory.
class Samples {
 public:
  /// `language`, unless null, is that of a sample that names none.
  explicit Samples(const Language* language) : language_(language) {}

  /// Adds those of a file or a pipe; "-" is standard input. `python` is for Parquet. Throws
  /// InputError.
  void read(const std::string& path, const std::string& python);

  /// A sample for each problem that has a reference.
  void take_references(const ProblemSet& problems);

  /// Whether a sample may mean the problem with this id.
  bool mentions(const std::string& id) const;

  /// The field by which all samples name their problems, or nothing.
  std::string common_id_name() const;

  /// Whether some sample is a row whose reference is judged, though it has a `response`.
  bool judges_reference() const { return judges_reference_; }

  /// Finds each sample's problem. Throws InputError for an unknown id or an unfit language.
  void bind(const ProblemSet& problems);

  std::size_t count() const { return count_; }
  const Spool& lines() const { return lines_; }

  // These are for after `bind`.

  /// Those that the samples or their problems name. A fence may name others.
  const std::set<const Language*>& languages() const { return languages_; }
  /// The problems that have samples, in the order of their first.
  const std::vector<ProblemPool::Demand>& demands() const { return demands_; }
  Sample parse(std::string_view line) const;

 private:
  struct Task {
    std::string id;
    std::size_t samples = 0, problem = 0;
    std::string first_place;
    std::map<const Language*, std::string> first_places;  ///< Null for no language.
  };

  /// A file whose rows are only lists. Its samples get their ids once the problems are known.
  struct ListFile {
    std::string path;
    std::size_t first_sample;
    std::vector<std::size_t> sizes;  ///< Of each list.
  };

  void store(const Value& fields);
  void note_task(const Value& fields, const std::string& place);
  void name_listed(const ProblemSet& problems);
  Candidate attempt_of(const Value& fields) const;

  const Language* language_;
  Spool lines_;
  std::size_t count_ = 0;
  std::vector<ListFile> list_files_;
  std::vector<Task> tasks_;
  std::map<std::string, std::size_t> task_named_;
  std::set<std::string> short_ids_;
  std::set<std::string_view> id_names_;
  bool judges_reference_ = false;
  std::set<const Language*> languages_;
  std::vector<ProblemPool::Demand> demands_;
};

}  // namespace proctor
