#include "services/store/database.h"

#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <memory>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "services/store/schema.h"

namespace proctor::store {
namespace {

constexpr int application_id = 0x70726f63;  // "proc"
constexpr int longest_wait_milliseconds = 10'000;

int bind(sqlite3_stmt* statement, int place, const Value& value) {
  switch (value.kind()) {
    case Value::Kind::null:
      return ::sqlite3_bind_null(statement, place);
    case Value::Kind::boolean:
      return ::sqlite3_bind_int(statement, place, value.boolean() ? 1 : 0);
    case Value::Kind::integer:
      return ::sqlite3_bind_int64(statement, place, value.integer());
    case Value::Kind::real:
      return ::sqlite3_bind_double(statement, place, value.real());
    case Value::Kind::bytes:
      return ::sqlite3_bind_blob64(statement, place, value.text().data(), value.text().size(),
                                   SQLITE_STATIC);
    default:
      return ::sqlite3_bind_text64(statement, place, value.text().data(), value.text().size(),
                                   SQLITE_STATIC, SQLITE_UTF8);
  }
}

Value column(sqlite3_stmt* statement, int place) {
  const int type = ::sqlite3_column_type(statement, place);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return ::sqlite3_column_int64(statement, place);
  if (type == SQLITE_FLOAT) return ::sqlite3_column_double(statement, place);
  const auto* start = static_cast<const char*>(::sqlite3_column_blob(statement, place));
  std::string content(start, start + ::sqlite3_column_bytes(statement, place));
  return type == SQLITE_BLOB ? Value::bytes(std::move(content)) : Value(std::move(content));
}

}  // namespace

Database::Database(const std::string& path) : path_(path) {
  // Made by us, so that only its owner can read it.
  ::mknod(path.c_str(), S_IFREG | 0600, 0);
  try {
    constexpr int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (::sqlite3_open_v2(path.c_str(), &connection_, flags, nullptr) != SQLITE_OK) fail();
    ::sqlite3_busy_timeout(connection_, longest_wait_milliseconds);
    transaction([this] { migrate(); });
    // A commit then reaches the kernel at once, and the disk a little later.
    run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
  } catch (const std::exception& error) {
    close();
    throw InputError(error.what());
  }
}

Database::~Database() { close(); }

void Database::close() {
  for (const auto& entry : prepared_) ::sqlite3_finalize(entry.second);
  ::sqlite3_close(connection_);
}

void Database::fail() const {
  throw JudgeError(cat("cannot use ", path_, ": ", ::sqlite3_errmsg(connection_)));
}

void Database::migrate() {
  const auto number = [this](const char* query) { return run(query).at(0).at(0).integer(); };
  if (number("PRAGMA application_id") != application_id &&
      number("SELECT count(*) FROM sqlite_schema") != 0) {
    throw InputError(path_ + " is the database of another program");
  }
  const auto version = static_cast<std::size_t>(number("PRAGMA user_version"));
  const std::size_t newest = migrations().size();
  if (version > newest) {
    throw InputError(cat(path_, " has format ", version, ", and this proctor reads up to ", newest,
                         ": upgrade proctor, or give another folder with --data"));
  }
  if (version == newest) return;
  for (const char* script : migrations().subspan(version)) run_script(script);
  run_script(cat("PRAGMA application_id = ", application_id, "; PRAGMA user_version = ", newest));
}

void Database::run_script(const std::string& script) {
  if (::sqlite3_exec(connection_, script.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail();
}

sqlite3_stmt* Database::prepare(std::string_view statement) {
  if (const auto known = prepared_.find(statement); known != prepared_.end()) return known->second;
  sqlite3_stmt* prepared = nullptr;
  if (::sqlite3_prepare_v2(connection_, statement.data(), static_cast<int>(statement.size()),
                           &prepared, nullptr) != SQLITE_OK) {
    fail();
  }
  return prepared_[std::string(statement)] = prepared;
}

std::vector<Row> Database::run(std::string_view statement, const Value::List& parameters) {
  const std::lock_guard lock(mutex_);
  const std::unique_ptr<sqlite3_stmt, decltype(&::sqlite3_reset)> running(prepare(statement),
                                                                          &::sqlite3_reset);
  ::sqlite3_clear_bindings(running.get());
  int place = 0;
  for (const Value& parameter : parameters) {
    if (bind(running.get(), ++place, parameter) != SQLITE_OK) fail();
  }
  std::vector<Row> rows;
  for (int outcome = 0; (outcome = ::sqlite3_step(running.get())) != SQLITE_DONE;) {
    if (outcome != SQLITE_ROW) fail();
    Value::List row;
    for (int at = 0; at < ::sqlite3_column_count(running.get()); ++at) {
      row.push_back(column(running.get(), at));
    }
    rows.emplace_back(std::move(row));
  }
  return rows;
}

void Database::transaction(const std::function<void()>& work) {
  const std::lock_guard lock(mutex_);
  if (::sqlite3_get_autocommit(connection_) == 0) return work();
  run("BEGIN IMMEDIATE");
  try {
    work();
    run("COMMIT");
  } catch (...) {
    ::sqlite3_exec(connection_, "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

std::string data_folder(const std::string& given) {
  std::string folder = given;
  if (folder.empty()) {
    const std::string state = environment("XDG_STATE_HOME");
    const std::string home = environment("HOME");
    if (!state.starts_with('/') && home.empty()) {
      throw InputError("HOME is not set, so say where to keep data with --data");
    }
    folder = (state.starts_with('/') ? state : home + "/.local/state") + "/proctor";
  }
  const auto refusal = [&](std::string_view cause) {
    return InputError(cat("cannot keep data in ", folder, ": ", cause, "; choose with --data"));
  };
  if (!exists(folder)) {
    try {
      make_folders(folder);
    } catch (const JudgeError& error) {
      throw refusal(error.what());
    }
    ::chmod(folder.c_str(), 0700);
  }
  if (!is_folder(folder)) throw refusal("it is not a folder");
  if (::access(folder.c_str(), W_OK | X_OK) != 0) throw refusal(std::strerror(errno));
  return real_path(folder);
}

}  // namespace proctor::store
