#pragma once

#include <functional>

#include "services/shell/workspace.h"

namespace proctor::shell {

/// Writes `entries`, which `Workspace::tree` gave for `folder`, as a gzipped tar. Links stay links;
/// FIFOs, sockets and files that are gone are left out. Stops once `write` gives false.
void write_archive(const Workspace& files, const std::string& folder,
                   const std::vector<Entry>& entries,
                   const std::function<bool(std::string_view)>& write);

}  // namespace proctor::shell
