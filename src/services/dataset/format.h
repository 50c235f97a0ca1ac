#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "services/dataset/problem.h"

// The table of formats. Each is one file in formats/, which holds all that is known of it, and
// cites the harness whose rules it follows. docs/formats.md is the manual.
namespace proctor {

/// The functions that take a row throw InputError or ValueError for a malformed one.
struct Format {
  /// A problem that is a folder. Its row is made only when it is needed.
  struct Folder {
    std::string id;
    std::function<Value()> row;
  };

  std::string_view name;                  ///< What `--format` takes, and the summary says.
  std::vector<std::string_view> aliases;  ///< Data sets that have the same rows.
  std::vector<std::string_view> fields;   ///< The usual ones, to tell a user the nearest format.
  std::string_view id_field;              ///< Where it is none of the usual ones.
  /// Fields beyond the usual ones in which a row might keep tests that this format does not read.
  std::vector<std::string_view> unread_tests;
  bool has_scripts = false;  ///< Its tests are scripts, which are analysed in bulk.

  bool (*recognises)(const Value& row) = nullptr;
  /// The only language of the row's solutions. Unset where they may be in any.
  const Language* (*language)(const Value& row) = nullptr;
  Candidate (*reference)(const Value& row) = nullptr;
  /// Fills in the rest: the statement, the tests with their rule of comparison, and how a
  /// candidate becomes a file.
  void (*read)(const Value& row, Problem& problem) = nullptr;
  /// The problems below a folder; none if it is not laid out in this format.
  std::vector<Folder> (*find_folders)(const std::string& path) = nullptr;
};

/// The first that recognises a row reads it, so the more particular come first.
const std::vector<const Format*>& formats();

/// By its name or an alias, in any case and with or without hyphens; null for an empty name. Throws
/// an InputError that lists the formats.
const Format* format_named(std::string_view name);

/// A row, out of whatever wrapped it, and the format that reads it.
struct Recognised {
  const Format* format;
  Value row;

  const Language* language() const;
  Candidate reference() const;
};

/// Takes a row, or a trainer's ground truth. `chosen`, unless null, is the only format tried.
/// Throws an InputError that lists the fields that were found, and the nearest format.
Recognised recognise(const Value& given, const Format* chosen = nullptr);

/// Throws an InputError that says what is wrong with the row.
Problem read_problem(const Value& given, const Format* chosen = nullptr);

}  // namespace proctor
