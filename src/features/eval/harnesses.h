#pragma once

#include <vector>

#include "core/value/value.h"

// Other evaluation harnesses keep all of a problem's generations in one row.
namespace proctor {

/// The samples that a row of a samples file stands for: itself, or one for each generation. Those
/// of a row that is only a list have no id, since its position tells their problem. Throws
/// InputError.
std::vector<Value> samples_in(const Value& given);

/// Whether the row is a problem's, with its reference as its code, and a model's `response` beside.
bool hides_response(const Value& row);

}  // namespace proctor
