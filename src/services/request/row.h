#pragma once

#include <optional>
#include <string>

#include "core/value/value.h"

namespace proctor::request {

/// The row of a data set that a request's `problem` stands for. Trainers keep less than a row as
/// their ground truth: only its inputs and outputs, its assertions or its script, often as JSON in
/// a string. Throws InputError or ValueError.
Value as_row(const Value& problem);

/// The row's script, if it is a test file that imports `solution` instead of sharing its names.
std::optional<std::string> test_file_in(const Value& row);

}  // namespace proctor::request
