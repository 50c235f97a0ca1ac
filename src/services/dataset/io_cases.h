#pragma once

#include <string>

#include "core/judge/tests.h"

namespace proctor {

/// A folder of `NAME.in` with `NAME.out` or `NAME.ans`, or a JSON file with the lists `inputs` and
/// `outputs`. The content is `IoTests`. Throws InputError.
Tests read_io_cases(const std::string& path);

/// The same from the text of such a JSON file, which messages call `path`.
Tests parse_io_cases(std::string_view text, const std::string& path);

/// A program must not be able to tell on which system its input was saved.
std::string with_unix_line_ends(std::string_view text);

}  // namespace proctor
