#pragma once

#include <exception>
#include <thread>

#include "features/solve/history.h"
#include "services/shell/workspace.h"

namespace proctor::solve {

constexpr std::string_view exercise_folder = "exercise";

/// The agent's solution; throws shell::FileError.
Solution read_solution(const shell::Workspace& files, const Spec& spec, const Language& language);

/// The other end of run_tests.py. For each request that appears in the workspace, it reads the
/// solution itself, judges it on the visible cases, notes the run and leaves the reply. A request
/// has no content, so nothing that the agent writes or prints is believed.
class TestService {
 public:
  TestService(const shell::Workspace& files, Examiner& examiner, const Language& language,
              const Spec& spec);

  /// Stops it. Throws the fault of the judge, if there was one.
  std::vector<TestRun> finish();

 private:
  void serve(const std::stop_token& stop);
  void answer_one();
  Value run_tests();

  const shell::Workspace& files_;
  Examiner& examiner_;
  const Language& language_;
  const Spec& spec_;
  std::vector<TestRun> runs_;
  std::exception_ptr fault_;
  std::jthread thread_;
};

}  // namespace proctor::solve
