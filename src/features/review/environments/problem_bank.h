#pragma once

#include <memory>
#include <string>

#include "core/base/bounded_cache.h"
#include "features/review/environments/task.h"
#include "services/dataset/prepared.h"
#include "services/dataset/problem_set.h"

namespace proctor::review {

/// A problem set, as the problems of the code environment and as the source of generated review
/// tasks. Any number of threads may use it. Its calls wait for the sandbox.
class ProblemBank {
 public:
  /// Throws InputError.
  ProblemBank(Judge& judge, const std::string& path);

  const ProblemSet& problems() const { return problems_; }
  std::shared_ptr<const PreparedProblem> prepared(std::size_t index);

  /// A reference with a planted bug that its tests catch; the same for the same seed. Throws
  /// InputError where the set has no reference to plant one in.
  TaskPointer generate(std::uint64_t seed);

 private:
  TaskPointer plant_in(std::size_t index, std::uint64_t seed);

  Judge& judge_;
  ProblemSet problems_;
  BoundedCache<std::size_t, const PreparedProblem> prepared_{32};
  BoundedCache<std::uint64_t, const Task> generated_{64};
};

/// The task id that stands for a generated task; with "-SEED" after it, for a particular one.
constexpr std::string_view generated_id = "generated";

}  // namespace proctor::review
