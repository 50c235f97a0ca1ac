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

struct ReadOptions {
  Bytes largest;       ///< Of one row.
  std::string python;  ///< The interpreter whose pyarrow is tried first for Parquet, if any.
  /// If set, it is given the number of each line of JSON Lines that holds no object or is too long,
  /// and why. Reading then goes on.
  std::function<void(const FileRow& row, const std::string& fault)> on_broken;
  bool allows_lists = false;  ///< Whether the rows of a JSON array may be arrays too.
};

/// Visits the objects of a JSON array or of JSON Lines, plain or gzipped, or the rows of Parquet,
/// from a file or a pipe. Only one is in memory at a time. Throws an InputError that names `path`
/// and the line, and JudgeError where Parquet needs pyarrow.
void read_records(Fd file, const std::string& path, const ReadOptions& options,
                  const std::function<void(const FileRow&)>& visit);

/// "samples.jsonl, line 3", or "samples.parquet, row 3".
std::string place(std::string_view path, std::size_t line);

}  // namespace proctor
