#pragma once

#include <cstddef>
#include <functional>

#include "core/base/units.h"

namespace proctor {

/// How many processors this process can keep busy, by its affinity and its cgroups' quotas.
std::size_t usable_processors();

/// Runs `work` on that many threads, and `watch` on this one every `interval` until they end.
/// Then throws the first exception that any `work` threw.
void run_workers(std::size_t count, const std::function<void()>& work, Seconds interval,
                 const std::function<void()>& watch);

}  // namespace proctor
