#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "services/dataset/format.h"
#include "services/dataset/spool.h"

namespace proctor {

/// What is left of an id without its data set's name: "2", for both "Mbpp/2" and "2". Two ids can
/// only mean one problem if they have the same.
std::string short_id(std::string_view id);

struct ProblemSetOptions {
  /// Only the problems whose id this accepts can be loaded. Unset for all.
  std::function<bool(const std::string&)> wanted;
  const Format* format = nullptr;  ///< Null to recognise each row's.
  std::string python;              ///< The interpreter whose pyarrow reads Parquet.
  std::string id_name;             ///< The field that samples go by, for rows with several ids.
};

/// The problems of some files, or folders of exercises. Each file is read and checked once; rows
/// wait on disk until they are asked for, so its size costs no memory.
class ProblemSet {
 public:
  struct Entry {
    std::string id;
    Value given_id;                      ///< As the file has it, or else the row's position.
    const Format* format = nullptr;      ///< Null for a row that fits none.
    const Language* language = nullptr;  ///< The only one that it allows; null for any.
    std::string stated_language;
    bool has_twins = false;  ///< Later rows have its id, in other languages.
    std::size_t file = 0, line = 0;
    std::size_t size = 0;  ///< Of the row, in bytes.
    std::optional<Spool::Position> row;
    std::string fault;        ///< Why it cannot be loaded, where that is known already.
    bool unreadable = false;  ///< Its line is no JSON object, so its place stands for its id.
  };

  /// Throws InputError for a repeated id that is wanted, and a file with no problem of a known
  /// format. Any other fault of one row shows when that row is loaded.
  explicit ProblemSet(std::vector<std::string> paths, ProblemSetOptions options = {});

  const std::vector<Entry>& entries() const { return entries_; }
  /// The paths, for a message.
  std::string path() const;
  /// The names of the problems' formats, the most frequent first.
  std::vector<std::string> format_names() const;

  /// The index of the problem with that id; failing that, of the only one that differs in letter
  /// case or in having a prefix such as "Mbpp/", or that has this name; failing that, of an
  /// unreadable row, which may be the one that is meant. Throws InputError.
  std::size_t find(const std::string& id) const;

  // Any number of threads may call these. They throw InputError for a broken problem.
  Problem load(std::size_t index) const;
  Candidate reference(std::size_t index) const;
  Value row(std::size_t index) const;
  /// The JSON of its row, which a request's `problem` takes.
  std::string text(std::size_t index) const;

 private:
  void read_file(std::size_t file);
  void read_folder(std::size_t file);
  void add(Entry entry, const Value& row, std::string_view text);
  const Entry* with_id(const std::string& id) const;
  std::string place_of(const Entry& entry) const;

  std::vector<std::string> paths_;
  ProblemSetOptions options_;
  std::vector<Entry> entries_;
  std::map<std::string, std::size_t> by_id_;
  std::multimap<std::string, std::size_t> by_short_id_;
  std::multimap<std::string, std::size_t>
      by_name_;                  ///< A row's own id or name, if it goes by another.
  std::size_t stray_lines_ = 0;  ///< Such as comments, which take no row's position.
  Spool rows_;
};

}  // namespace proctor
