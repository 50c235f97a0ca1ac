#pragma once

#include "core/sandbox/shells/shell_box.h"
#include "core/value/value.h"

// What a ShellBox says to its keeper. The keeper speaks once: `Say::start` with the drivers' folder
// and the proxy's socket, or else its fault.
namespace proctor::sandbox {

constexpr const char* shell_keeper_name = "proctor-shells";

/// The first item of each message. The second is a shell's id.
enum class Order { start, interrupt, kill, watch };

/// A `watch` is sent at most this often, and holds for twice as long.
constexpr std::chrono::seconds watch_period{1};

Value pack(const ShellBoxSpec& spec);
ShellBoxSpec unpack_shell_spec(const Value& packed);

}  // namespace proctor::sandbox
