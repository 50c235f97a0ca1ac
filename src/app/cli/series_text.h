#pragma once

#include <string>

#include "core/value/value.h"

namespace proctor::cli {

/// One exercise of `solve`'s summary, on one line.
std::string series_line(const Value& row);

/// The table with which several exercises end.
std::string series_table(const Value& summary);

}  // namespace proctor::cli
