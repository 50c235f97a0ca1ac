#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <vector>

#include "core/base/units.h"
#include "services/store/database.h"

namespace proctor::hosting {

/// What has happened in one session, numbered from 1.
class EventLog {
 public:
  struct Filter {
    std::vector<std::string> types;  ///< Empty for all.
    std::string run;                 ///< Empty for all.
  };

  EventLog(store::Database& database, std::string session);

  /// `more` holds `text`, `data` and the like.
  void add(const char* type, Value::Map more);
  Value::List read(const Filter& filter, std::int64_t after, std::int64_t limit) const;
  void erase();

  std::int64_t last();
  /// Until there is an event after that one.
  void wait(std::int64_t after, Seconds patience);

 private:
  store::Database& database_;
  std::string session_;
  std::mutex mutex_;
  std::condition_variable added_;
  std::int64_t last_ = 0;
};

}  // namespace proctor::hosting
