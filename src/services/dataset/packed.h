#pragma once

#include <string>
#include <string_view>

#include "core/base/units.h"

// LiveCodeBench packs its private tests: a string, pickled, compressed by zlib, in base 64.
// Both functions are safe on hostile bytes, and throw ValueError.
namespace proctor {

std::string unpack_text(std::string_view packed, Bytes largest);

/// The string in a pickle that holds one string and nothing else. No instruction of it is run.
std::string_view pickled_text(std::string_view pickle);

}  // namespace proctor
