#pragma once

#include <string>
#include <string_view>

#include "core/value/value.h"

namespace proctor::cli {

enum class Colour { red, green, yellow, dim, bold };

/// Coloured only if standard output is a terminal and NO_COLOR is not set.
std::string paint(Colour colour, std::string_view text);

/// To standard output, as it is: pass users' text through `printable` first.
void print(std::string_view text);
void print_json(const Value& document);

/// "proctor: …" on standard error.
void print_error(std::string_view message);

/// Pads with spaces on the right.
std::string padded(std::string_view text, std::size_t width);

}  // namespace proctor::cli
