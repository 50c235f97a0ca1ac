#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "services/dataset/problem.h"
#include "services/dataset/spool.h"

namespace proctor {

/// What is left of an id without its data set's name: "2", for both "Mbpp/2" and "2". Two ids can
/// only mean one problem if they have the same.
std::string short_id(std::string_view id);

/// The problems of a file, or of a folder of exercises. The file is read and checked once; rows
/// wait on disk until they are asked for, so its size costs no memory.
class ProblemSet {
 public:
  struct Entry {
    std::string id;
    Value given_id;                ///< As the file has it.
    std::optional<Format> format;  ///< Unset for a row that fits none.
    std::size_t line = 0;
    std::size_t size = 0;  ///< Of the row, in bytes.
    std::optional<Spool::Position> row;
  };

  /// Only the problems whose id `wanted` accepts can be loaded. Throws InputError for malformed
  /// JSON, a missing or repeated id, and a file with no problem of a known format. Any other fault
  /// of one row shows when that row is loaded.
  explicit ProblemSet(std::string path,
                      const std::function<bool(const std::string&)>& wanted = nullptr);

  const std::vector<Entry>& entries() const { return entries_; }
  const std::string& path() const { return path_; }

  /// The index of the problem with that id; failing that, of the only one that differs in letter
  /// case or in having a prefix such as "Mbpp/". Throws InputError.
  std::size_t find(const std::string& id) const;

  /// Any number of threads may call these. They throw InputError for a broken problem.
  Problem load(std::size_t index) const;
  std::string reference(std::size_t index) const;
  /// The JSON of its row, or of its exercise's cases.
  std::string text(std::size_t index) const;

 private:
  void read_file(const std::function<bool(const std::string&)>& wanted);
  void read_folder();
  void add(Entry entry);
  Value row(std::size_t index) const;

  std::string path_;
  std::string exercises_;  ///< The folder that holds them.
  std::vector<Entry> entries_;
  std::multimap<std::string, std::size_t> by_short_id_;
  Spool rows_;
};

}  // namespace proctor
