#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/language/language.h"
#include "core/value/value.h"

// Trees of files in memory, named by their paths below a project's root.
namespace proctor::request {

constexpr std::size_t most_files = 4096;

/// Without "./" and doubled slashes. Throws InputError unless it names a file in the working
/// folder.
std::string checked_path(std::string_view path);

/// Throws InputError if two checked paths are the same, or one is a folder of another.
void require_distinct(std::span<const std::string> paths);

/// From an object of paths and texts, which messages call `field`. Throws InputError.
std::vector<File> tree_from(const Value::Map& entries, std::string_view field);

/// The language of most of the source files; null if there are none.
const Language* language_of_tree(const std::vector<File>& files);

/// Puts the likeliest main file first, and never one that has the name of a `trusted` file. A tree
/// without source gets an empty main file, and so a failing verdict.
std::vector<File> with_main_first(std::vector<File> files, const Language& language,
                                  std::span<const std::string> trusted = {});

/// Takes the likeliest test file as the main one. Throws InputError if there is no source.
TestProgram as_test_program(std::vector<File> files, const Language& language);

/// From what `with_main_first` gives.
Submission as_submission(std::vector<File> files, const Language& language,
                         std::vector<File> support);

}  // namespace proctor::request
