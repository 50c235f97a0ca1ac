#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/base/fd.h"
#include "core/base/units.h"
#include "core/value/value.h"

namespace proctor {

/// One object from a file of many.
struct FileRow {
  Value fields;
  std::string_view text;
  std::size_t line;
};

/// Visits the objects of a JSON array or of JSON Lines, plain or gzipped, from a file or a pipe.
/// Only one is in memory at a time. Throws an InputError that names `path` and the line.
void read_records(Fd file, const std::string& path, Bytes largest,
                  const std::function<void(const FileRow&)>& visit);

/// "samples.jsonl, line 3".
std::string place(std::string_view path, std::size_t line);

}  // namespace proctor
