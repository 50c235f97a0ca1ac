#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/fd.h"
#include "core/base/units.h"

namespace proctor {

/// A file in memory. `name` is a relative path.
struct File {
  std::string name;
  std::string content;
};

/// Opens a file that the user named; `role` ("the solution") goes into the InputError.
Fd open_input(const std::string& path, std::string_view role);

/// Reads such a file whole. Refuses one larger than `limit`.
std::string read_bytes(const std::string& path, std::string_view role, Bytes limit);

/// The same, as text without a byte order mark.
std::string read_input(const std::string& path, std::string_view role, Bytes limit = 256_MiB);

std::optional<std::string> try_read_file(const std::string& path);

/// Creates or replaces a file, and the folders above it. Throws JudgeError.
void write_file(const std::string& path, std::string_view content);
void make_folders(const std::string& path);

/// The names in a folder, sorted; none if it cannot be read.
std::vector<std::string> list_folder(const std::string& path);

/// Whether the kernel could run a file with this content: an ELF binary, or a "#!" script.
bool is_program(std::string_view content);

bool exists(const std::string& path);
bool is_folder(const std::string& path);

/// The absolute path with every link resolved, or "" if there is no such file.
std::string real_path(const std::string& path);

/// Changes when the file does: its path, size and times. For cache keys.
std::string file_stamp(const std::string& path);

/// The first executable of that name on PATH.
std::optional<std::string> find_on_path(std::string_view program);

/// An environment variable, or "" where it is not set.
std::string environment(const char* name);

// These look only at the text of a path.
std::string base_name(std::string_view path);                    ///< "a/b.py" gives "b.py".
std::string stem(std::string_view path);                         ///< "b".
std::string extension(std::string_view path);                    ///< ".py", in lower case.
std::string parent(std::string_view path);                       ///< "a".
bool is_within(std::string_view path, std::string_view folder);  ///< True for the folder itself.

}  // namespace proctor
