#pragma once

#include "features/hosting/run.h"
#include "features/hosting/sessions.h"

namespace proctor::hosting {

class Runs {
 public:
  using Handle = std::shared_ptr<Run>;

  /// Runs that an earlier server left working are marked as cut short.
  Runs(store::Database& database, Sessions& sessions, EndHook on_end);

  /// Gives the reply to the request.
  Value create(const FieldReader& spec);
  /// Throws 404.
  Handle find(const std::string& id);
  Value list(const server::Request& request);

 private:
  Handle remember(StoredObject record);

  store::Database& database_;
  Sessions& sessions_;
  EndHook on_end_;
  std::mutex mutex_;
  std::map<std::string, Handle> in_memory_;  ///< Those that are working, or in use.
};

}  // namespace proctor::hosting
