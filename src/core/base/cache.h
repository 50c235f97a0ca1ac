#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/fd.h"

// Results that are slow to work out, kept between runs. The cache is only ever a saving: where it
// cannot be read or written, or an entry is damaged, the work is done again.
namespace proctor::cache {

/// `$XDG_CACHE_HOME/proctor` or `~/.cache/proctor`; "" where neither is known.
std::string folder();

/// `kind` is a subfolder; `key` is any text that covers everything the result depends on.
std::optional<std::string> load(std::string_view kind, std::string_view key);
/// A large entry as a file that starts with its content, or no descriptor.
Fd open(std::string_view kind, std::string_view key);
void store(std::string_view kind, std::string_view key, std::string_view content);

}  // namespace proctor::cache
