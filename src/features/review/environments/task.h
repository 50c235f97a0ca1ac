#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/judge/judge.h"
#include "features/review/rubric/rubric.h"

namespace proctor::review {

struct Task {
  std::string id, title, difficulty, code;
  std::string description;  ///< What the code is meant to do, where it does not say so itself.
  Rubric rubric;
  /// Runs the behaviour tests, and those that expose the defects, on a whole file.
  std::function<Verdict(Judge&, const std::string& patch, const RunSettings&)> run_tests;
};

using TaskPointer = std::shared_ptr<const Task>;

/// What an agent may see of a task.
Value to_json(const Task& task);

/// The built-in tasks, then those of `folder`, which replace any with the same id. That folder
/// holds a folder for each task, or is one. Throws an InputError that names the file and the field.
std::vector<TaskPointer> load_tasks(const std::string& folder = {});

}  // namespace proctor::review
