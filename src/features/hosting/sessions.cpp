#include "features/hosting/sessions.h"

#include <future>

#include "core/base/text.h"

namespace proctor::hosting {
namespace {

constexpr std::chrono::milliseconds watch_interval{250};
constexpr calendar::Time retention_interval = calendar::day / 24;

calendar::Time query_time(const server::Request& request, const char* name, calendar::Time fallback,
                          calendar::Time into_the_day) {
  const std::optional<std::string> text = request.query(name);
  if (!text) return fallback;
  if (const std::optional<calendar::Time> time = calendar::from_iso(*text, into_the_day))
    return *time;
  throw InputError(cat(name, " must be a time such as 2025-01-31T12:00:00Z"));
}

/// The last row of a page. Durations are those at the moment of the first page.
struct Cursor {
  std::int64_t key = INT64_MIN, row = 0;
  calendar::Time moment = calendar::now();
};

Cursor read_cursor(const std::optional<std::string>& text) {
  if (!text) return {};
  std::vector<std::int64_t> numbers;
  for (const std::string_view part : split(*text, '_')) {
    const std::optional<std::int64_t> number = parse_whole(part);
    if (!number) throw invalid_cursor();
    numbers.push_back(*number);
  }
  if (numbers.size() != 3) throw invalid_cursor();
  return {numbers[0], numbers[1], numbers[2]};
}

// The statuses, the kind, the text as given and as JSON has it, and the range of times.
Value::List read_filter(const server::Request& request) {
  std::string statuses;
  for (const std::string& status : query_list(request, "status")) {
    require_one_of("status", lower(status), {"running", "stopped", "deleted", "error"});
    statuses += lower(status) + ',';
  }
  const std::string kind = request.query("kind").value_or("shell");
  require_one_of("kind", kind, {"browser", "combined", "shell"});
  const std::string text = request.query("q").value_or("");
  const std::string escaped = json::write(text);
  return {statuses,
          kind,
          text,
          escaped.substr(1, escaped.size() - 2),
          query_time(request, "from", 0, 0),
          query_time(request, "to", INT64_MAX, calendar::day - 1)};
}

}  // namespace

Sessions::Sessions(const Host& host) : database_(host.database), sandboxes_(host) {
  for (const store::Row& row : database_.run("SELECT id FROM sessions WHERE status = 'RUNNING'")) {
    find(row.at(0).text())->stop("api_restart");
  }
  watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

Sessions::Handle Sessions::create(StoredObject spec) {
  Sandboxes::Running sandbox = sandboxes_.start_new();
  const std::string id = base_name(sandbox->files().folder());
  spec.set({{"id", id}, {"createdAt", calendar::now()}, {"earlierRuntime", 0}});
  auto session = std::make_shared<HostedSession>(database_, sandboxes_, std::move(spec));
  {
    const std::lock_guard lock(mutex_);
    in_memory_[id] = session;
  }
  session->begin(std::move(sandbox));
  return session;
}

Sessions::Handle Sessions::find(const std::string& id) {
  const std::lock_guard lock(mutex_);
  if (const auto found = in_memory_.find(id); found != in_memory_.end()) return found->second;
  const auto rows = database_.run("SELECT document FROM sessions WHERE id = ?", {id});
  if (rows.empty())
    throw server::HttpError(404, "not_found", "there is no session " + shorten(id, 100));
  return in_memory_[id] = std::make_shared<HostedSession>(
             database_, sandboxes_, StoredObject(json::parse(rows[0].at(0).text())));
}

Value Sessions::list(const server::Request& request) {
  const std::string sort = request.query("sort").value_or("created_desc");
  require_one_of("sort", sort, {"created_desc", "created_asc", "duration_desc"});
  const std::int64_t limit = query_whole(request, "limit", 50, 1, 500);
  const Cursor cursor = read_cursor(request.query("after"));
  const std::string matching =
      " FROM sessions WHERE (?1 = '' OR instr(?1, lower(status))) AND ?2 = 'shell'"
      " AND (instr(id, ?3) = 1 OR instr(lower(metadata), lower(?4))) AND created BETWEEN ?5 AND ?6";
  Value::List parameters = read_filter(request);
  const Value total = database_.run("SELECT count(*)" + matching, parameters).at(0).at(0);

  // Negated for a descending order, so that one comparison serves all.
  const std::string_view order =
      sort == "created_asc"    ? "created AS key, rowid AS place"
      : sort == "created_desc" ? "-created AS key, -rowid AS place"
                               : "-earlier_runtime - (status = 'RUNNING') * (?7 - started) AS key,"
                                 " -rowid AS place";
  parameters.insert(parameters.end(), {cursor.moment, cursor.key, cursor.row, limit + 1});
  std::vector<store::Row> rows =
      database_.run(cat("SELECT document, ", order, matching,
                        " AND (key, place) > (?8, ?9) ORDER BY key, place LIMIT ?10"),
                    parameters);
  Value next;
  if (std::ssize(rows) > limit) {
    rows.pop_back();
    next = cat(rows.back().at(1).integer(), '_', rows.back().at(2).integer(), '_', cursor.moment);
  }
  Value::List data;
  for (const store::Row& row : rows) {
    data.push_back(describe_session(StoredObject(json::parse(row.at(0).text()))));
  }
  return Value::Map{{"data", data}, {"next", next}, {"total", total}, {"limit", limit}};
}

std::vector<Sessions::Handle> Sessions::in_memory() {
  const std::lock_guard lock(mutex_);
  std::erase_if(in_memory_, [](const auto& entry) {
    return entry.second.use_count() == 1 && !entry.second->running();
  });
  std::vector<Handle> all;
  all.reserve(in_memory_.size());
  for (const auto& entry : in_memory_) all.push_back(entry.second);
  return all;
}

void Sessions::watch(const std::stop_token& stop) {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  std::condition_variable_any sleeper;
  for (calendar::Time next_deletion = 0; !stop.stop_requested();) {
    try {
      for (const Handle& session : in_memory()) session->stop_if_due();
      if (calendar::now() >= next_deletion) {
        next_deletion = calendar::now() + retention_interval;
        delete_expired();
      }
    } catch (const std::exception& error) {
      std::fprintf(stderr, "proctor: %s\n", error.what());
    }
    sleeper.wait_for(lock, stop, watch_interval, [] { return false; });
  }
}

void Sessions::delete_expired() {
  const calendar::Time limit = calendar::now() - retention_days * calendar::day;
  for (const store::Row& row :
       database_.run("SELECT id FROM sessions WHERE status = 'STOPPED' AND started < ?", {limit})) {
    const Handle session = find(row.at(0).text());
    const Value stopped = session->record()["stoppedAt"];
    if (!stopped.is_null() && stopped.integer() < limit) session->erase("retention");
  }
}

void Sessions::close() {
  // Several at a time, as each mostly waits for the kernel.
  constexpr std::size_t threads = 16;
  const std::vector<Handle> all = in_memory();
  std::vector<std::future<void>> stoppers;
  for (std::size_t first = 0; first < std::min(threads, all.size()); ++first) {
    stoppers.push_back(std::async(std::launch::async, [&all, first] {
      for (auto at = first; at < all.size(); at += threads) all[at]->stop("api_restart");
    }));
  }
}

}  // namespace proctor::hosting
