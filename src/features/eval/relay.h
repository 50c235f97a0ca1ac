#pragma once

#include <functional>

#include "features/eval/outcome.h"
#include "features/eval/samples.h"

namespace proctor {

/// Hands the samples of a batch to another process, to have them judged elsewhere. Lines of JSON
/// cross a socket. Ours are an opening one, and then one for each sample:
///
///   {"id": 0, "request": {…}, "problem": 5, "shared": {…}, "last": false}
///
/// `shared` has the tests and the settings, and comes only with a problem's first sample. Theirs
/// are {"id": 0, "answer": {…}}, in any order. Requests and answers are those of services/request.
class Relay {
 public:
  /// `opening` says how to start a judge.
  Relay(Fd socket, const Value& opening, const ProblemSet& problems, const Samples& samples,
        const RunSettings& settings, const PrepareOptions& preparation);

  // One thread sends, and another receives.

  /// Throws JudgeError if the other process is gone.
  void send(std::size_t index, const Sample& sample);
  void finish_sending();

  /// Until the other process closes its end.
  void receive(const std::function<void(std::size_t index, std::size_t problem, Outcome)>& take);

 private:
  void send_line(const Value& message);

  Fd socket_;
  const ProblemSet& problems_;
  Value::Map settings_;
  std::map<std::size_t, std::size_t> uses_left_;
  std::set<std::size_t> sent_;
  std::mutex mutex_;
  std::map<std::size_t, std::size_t> problem_of_;  ///< For each sample that is out.
};

}  // namespace proctor
