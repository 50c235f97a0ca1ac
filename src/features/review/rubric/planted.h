#pragma once

#include <string_view>

#include "features/review/rubric/rubric.h"

namespace proctor::review {

/// The defect made by changing a line from `right` to `wrong`. A finding names it by saying both
/// what is there and what should be, in symbols or in words.
Defect planted_defect(std::string_view code, std::int64_t line, std::string_view right,
                      std::string_view wrong);

}  // namespace proctor::review
