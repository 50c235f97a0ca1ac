#pragma once

#include "server/boxline/run.h"
#include "server/boxline/sessions.h"

namespace proctor::server::boxline {

class Runs {
 public:
  using Handle = std::shared_ptr<Run>;

  /// Runs that an earlier server left working are marked as cut short.
  Runs(store::Database& database, Sessions& sessions);

  /// Gives the reply to the request.
  Value create(const Body& spec);
  /// Throws 404.
  Handle find(const std::string& id);
  Value list(const Request& request);

 private:
  Handle remember(Record record);

  store::Database& database_;
  Sessions& sessions_;
  std::mutex mutex_;
  std::map<std::string, Handle> in_memory_;  ///< Those that are working, or in use.
};

}  // namespace proctor::server::boxline
