#pragma once

#include <string_view>

#include "core/judge/tests.h"

namespace proctor {

/// The comparison for a form of assertion, by the name that tools/literal_tests.py gives it. On
/// plain data it has exactly Python's result; where Python would raise, it is false.
Comparison assertion_rule(std::string_view rule, const Value::List& parameters);

/// `float(value)` for an integer, a float or a boolean; nothing for any other, or on overflow.
std::optional<double> as_float(const Value& value);

/// From a call as the driver's `literal_tests.py` describes it.
CallTests::Call literal_call(std::string name, const Value& call);

}  // namespace proctor
