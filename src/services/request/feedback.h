#pragma once

#include <cstddef>
#include <functional>

#include "core/judge/tests.h"
#include "core/judge/verdict.h"

namespace proctor::request {

/// The document of `reveal: "public"`: the status and counts of `verdict`, the details of only the
/// first `public_cases`, and `feedback`, a text for a second try.
///
/// A solution may have seen hidden inputs before it answered a public one, and could pass them on
/// in what it returns or prints. So the details come from a further `run`, on the public cases
/// alone.
Value public_document(const Verdict& verdict, const Tests& tests, std::size_t public_cases,
                      const std::function<Verdict(const Tests&)>& run);

}  // namespace proctor::request
