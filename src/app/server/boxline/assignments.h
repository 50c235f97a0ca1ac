#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "app/server/services.h"
#include "features/hosting/hosted_session.h"
#include "services/request/order.h"

namespace proctor::server::boxline {

/// What an agent is asked to write, and the cases by which its work is measured.
struct Assignment {
  std::string language, solution_path, cases;
  std::string source;  ///< Of the cases, in words for the page.
  /// The agent was given exactly these cases. Otherwise it may honestly have counted others.
  bool given_as_judged = false;
};

/// Keeps assignments out of their agents' reach, and measures a run once, when it ends.
class Assignments {
 public:
  explicit Assignments(const Services& services)
      : database_(services.database), orders_(services.judge, services.settings.run) {}

  /// Throws for bad cases or a missing toolchain, so that no model is paid for them.
  void check(const Assignment& assignment);
  void add(const std::string& session_id, const Assignment& assignment);

  /// Stores the measurement, or why there is none. A session without an assignment is left alone.
  void measure(const std::string& run_id, const hosting::HostedSession& session,
               const Value& error_code);
  /// Null if the run was not measured.
  Value measurement(const std::string& run_id);

 private:
  std::optional<Assignment> find(const hosting::HostedSession& session);
  request::Answer judge(const Assignment& assignment, const std::string& solution);
  Value::Map score(const Assignment& assignment, const hosting::HostedSession& session);

  store::Database& database_;
  request::Orders orders_;
};

}  // namespace proctor::server::boxline
