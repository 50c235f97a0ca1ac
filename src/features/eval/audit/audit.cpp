#include "features/eval/audit/audit.h"

#include <atomic>

#include "core/base/workers.h"
#include "services/dataset/pool.h"

namespace proctor {

std::vector<AuditResult> audit_problems(Judge& judge, const ProblemSet& problems,
                                        const AuditOptions& options) {
  std::vector<AuditResult> results(problems.entries().size());
  std::vector<ProblemPool::Demand> demands;
  while (demands.size() < results.size()) demands.push_back({demands.size(), 1});
  ProblemPool pool(judge, problems, options.preparation, demands);

  std::atomic<std::size_t> next = 0, done = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < results.size(); index = next++, ++done) {
      AuditResult& result = results[index];
      try {
        result.audit = audit_problem(judge, *pool.take(index), options.settings);
      } catch (const InputError& error) {
        // Nothing can pass a problem that is broken, its reference included.
        result.audit = {{{ProblemFlaw::Kind::reference_fails, error.what()}}, true};
      } catch (const std::exception& error) {
        result.judge_error = error.what();
      }
    }
  };
  run_workers(std::min(options.jobs, results.size()), work, Seconds(0.1), [&] {
    if (options.on_progress) options.on_progress(done);
  });
  return results;
}

}  // namespace proctor
