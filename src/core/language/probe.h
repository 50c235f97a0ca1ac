#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace proctor {

/// Asks an installed program about itself. `read` takes the answer out of all that it printed, and
/// gives "" if there is none, or if it names files that are gone. An output that has an answer is
/// cached until the program changes.
std::string probe(const std::vector<std::string>& command,
                  const std::function<std::string(std::string_view output)>& read);

}  // namespace proctor
