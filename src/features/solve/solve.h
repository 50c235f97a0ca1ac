#pragma once

#include "features/solve/attempt.h"
#include "features/solve/folder.h"
#include "features/solve/proof.h"

namespace proctor::solve {

struct SolveRequest {
  std::string slug, specs;
  std::string language;  ///< Empty for the exercise's own, or else Python.
  double withhold = 0;
  std::string out;
  std::string data;  ///< The folder of proctor's records; empty for the usual one.
  JudgeOptions judging;
  RunSettings settings;
  Solver solver;
  std::function<void(const Assignment&)> on_start;
  std::vector<std::string> hidden;  ///< From the agent's shell, such as other runs' solutions.
};

struct Solved {
  Proof proof;
  agent::Outcome outcome;
  Value result;  ///< The content of result.json.
};

/// Has an agent solve the exercise, judges its solution, records the run, and writes the solution
/// and result.json. Throws InputError, and JudgeError, also for a run that was canceled or that
/// could not get one reply from the model.
Solved solve(const SolveRequest& request);

/// Makes the folder, and gives its real path. Throws InputError.
std::string prepare_output(const std::string& folder);

/// A JSON object with a line for each key.
std::string readable(const Value& object);

}  // namespace proctor::solve
