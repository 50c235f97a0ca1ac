#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/value/value.h"

struct sqlite3;
struct sqlite3_stmt;

namespace proctor::store {

/// A list, with a null, integer, real, string or bytes for each column.
using Row = Value;

/// proctor's one SQLite file. Any thread may use it. What a call has written survives the death of
/// the program. Faults are thrown as JudgeError.
class Database {
 public:
  /// Creates the file, or brings it up to the newest schema (see schema.cpp). Throws InputError for
  /// a file that is no database of proctor's, or that a newer proctor wrote.
  explicit Database(const std::string& path);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  /// Runs one statement, with a parameter for each `?`.
  std::vector<Row> run(std::string_view statement, const Value::List& parameters = {});

  /// Keeps all that `work` writes, or nothing if it throws. Other threads wait meanwhile.
  void transaction(const std::function<void()>& work);

 private:
  void migrate();
  void run_script(const std::string& script);
  sqlite3_stmt* prepare(std::string_view statement);
  [[noreturn]] void fail() const;
  void close();

  std::string path_;
  sqlite3* connection_ = nullptr;
  std::recursive_mutex mutex_;
  std::map<std::string, sqlite3_stmt*, std::less<>> prepared_;
};

/// The folder for what must last: `given` (from `--data`), or else `proctor` in the XDG state
/// folder. It is created, closed to other users, if it is missing. Throws InputError.
std::string data_folder(const std::string& given);

/// The database's place in that folder.
inline std::string database_path(const std::string& folder) { return folder + "/proctor.db"; }

}  // namespace proctor::store
