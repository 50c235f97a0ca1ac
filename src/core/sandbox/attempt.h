#pragma once

namespace proctor::sandbox {

/// Some boxes cannot tell whether a job was killed from outside or killed itself. Such an end is a
/// fault, so that the job is run again, unless one of these lives on the thread: it is then taken
/// to be the job's doing.
class RepeatedAttempt {
 public:
  RepeatedAttempt();
  RepeatedAttempt(const RepeatedAttempt&) = delete;
  RepeatedAttempt& operator=(const RepeatedAttempt&) = delete;
  ~RepeatedAttempt();

  static bool active();
};

}  // namespace proctor::sandbox
