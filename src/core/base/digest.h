#pragma once

#include <string>
#include <string_view>

namespace proctor {

/// In lower-case hexadecimal.
std::string sha256(std::string_view data);

/// 128 bits from the kernel's generator, in hexadecimal.
std::string random_token();

}  // namespace proctor
