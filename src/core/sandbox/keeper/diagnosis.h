#pragma once

#include <string>

// Why the machine refuses a tier, and what mends it. `error` is the errno of the refusal.
namespace proctor::sandbox {

/// Empty where no usual cause fits.
std::string why_no_namespaces(int error);

std::string why_no_landlock(int error);

bool linux_is_at_least(const char* version);

}  // namespace proctor::sandbox
