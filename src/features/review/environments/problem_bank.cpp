#include "features/review/environments/problem_bank.h"

#include <algorithm>

#include "core/base/text.h"
#include "features/review/environments/environment.h"
#include "features/review/rubric/planted.h"
#include "services/dataset/mutants.h"

namespace proctor::review {
namespace {

constexpr std::size_t most_mutants = 200, most_mutants_tried = 12, most_problems_tried = 200;

// Fixed, so that the server's flags do not change which task a seed gives.
constexpr RunSettings screening{.timeout = Seconds{2},
                                .integrity = Integrity::sealed,
                                .fail_fast = true,
                                .describe_passed = false};

Verdict run_file(Judge& judge, const PreparedProblem& problem, const std::string& source,
                 const RunSettings& settings) {
  return judge_attempt(judge, problem, {source, Candidate::Form::solution}, settings);
}

}  // namespace

ProblemBank::ProblemBank(Judge& judge, const std::string& path)
    : judge_(judge), problems_({path}) {}

std::shared_ptr<const PreparedProblem> ProblemBank::prepared(std::size_t index) {
  return prepared_.get(index, [&] {
    return std::make_shared<const PreparedProblem>(judge_, problems_.load(index));
  });
}

TaskPointer ProblemBank::generate(std::uint64_t seed) {
  return generated_.get(seed, [&] {
    const std::size_t count = problems_.entries().size(), first = scramble(seed) % count;
    std::string cause = "none has a reference that passes, and a change that its tests catch";
    for (std::size_t tried = 0; tried < std::min(count, most_problems_tried); ++tried) {
      try {
        if (TaskPointer task = plant_in((first + tried) % count, seed)) return task;
      } catch (const InputError& error) {
        cause = error.what();
      }
    }
    throw InputError("task_id: no task can be generated from these problems: " + cause);
  });
}

TaskPointer ProblemBank::plant_in(std::size_t index, std::uint64_t seed) {
  const Candidate given = problems_.reference(index);
  const std::string& reference = given.text;
  if (reference.empty() || given.language != "python") return nullptr;
  const std::shared_ptr<const PreparedProblem> problem = prepared(index);
  if (run_file(judge_, *problem, reference, screening).status != Status::passed) return nullptr;

  // The tests take helpers in a prompt from their own copy, so a change there could not be caught.
  const std::string& prompt = problem->problem().prompt;
  const auto fixed_lines = reference.starts_with(prompt) ? std::ranges::count(prompt, '\n') : 0;
  std::vector<Mutant> mutants = mutants_of(judge_, reference, fixed_lines, most_mutants);
  std::uint64_t draw = scramble(seed);
  for (std::size_t tried = 0; tried < most_mutants_tried && !mutants.empty(); ++tried) {
    draw = scramble(draw);
    std::swap(mutants[draw % mutants.size()], mutants.back());
    const Mutant mutant = std::move(mutants.back());
    mutants.pop_back();
    // A mutant that only runs out of time might pass on a faster machine.
    const Status status = run_file(judge_, *problem, mutant.source, screening).status;
    if (status != Status::wrong_answer && status != Status::runtime_error) continue;

    const auto line = static_cast<std::int64_t>(mutant.line);
    const std::string& statement = problem->problem().statement;
    return std::make_shared<const Task>(
        Task{.id = cat(generated_id, '-', seed),
             .title = "Check a solution against its description",
             .difficulty = "medium",
             .code = mutant.source,
             .description = contains(mutant.source, trim(statement)) ? "" : statement,
             .rubric = {mutant.source,
                        {planted_defect(mutant.source, line, mutant.before, mutant.after)}},
             .run_tests = [this, index](Judge& judge, const std::string& patch,
                                        const RunSettings& settings) {
               return run_file(judge, *prepared(index), patch, settings);
             }});
  }
  return nullptr;
}

}  // namespace proctor::review
