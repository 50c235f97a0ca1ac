#include "features/hosting/event_log.h"

#include "core/base/calendar.h"
#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor::hosting {

EventLog::EventLog(store::Database& database, std::string session)
    : database_(database), session_(std::move(session)) {
  const auto rows = database_.run(
      "SELECT seq FROM session_events WHERE session = ? ORDER BY seq DESC LIMIT 1", {session_});
  if (!rows.empty()) last_ = rows[0].at(0).integer();
}

void EventLog::add(const char* type, Value::Map more) {
  const std::lock_guard lock(mutex_);
  more.insert(more.begin(),
              {{"seq", last_ + 1}, {"at", calendar::to_iso(calendar::now())}, {"type", type}});
  const Value event = std::move(more);
  database_.run("INSERT INTO session_events VALUES (?, ?, ?, ?, ?)",
                {session_, last_ + 1, type, event["data"]["runId"], json::write(event)});
  ++last_;
  added_.notify_all();
}

Value::List EventLog::read(const Filter& filter, std::int64_t after, std::int64_t limit) const {
  Value::List events;
  for (const store::Row& row : database_.run(
           "SELECT document FROM session_events WHERE session = ?1 AND seq > ?2"
           " AND (?3 = '' OR run = ?3) AND (?4 = ',,' OR instr(?4, ',' || type || ','))"
           " ORDER BY seq LIMIT ?5",
           {session_, after, filter.run, cat(',', join(filter.types, ","), ','), limit})) {
    events.push_back(json::parse(row.at(0).text()));
  }
  return events;
}

void EventLog::erase() {
  database_.run("DELETE FROM session_events WHERE session = ?", {session_});
}

std::int64_t EventLog::last() {
  const std::lock_guard lock(mutex_);
  return last_;
}

void EventLog::wait(std::int64_t after, Seconds patience) {
  std::unique_lock lock(mutex_);
  added_.wait_for(lock, patience, [&] { return last_ > after; });
}

}  // namespace proctor::hosting
