#pragma once

#include <string_view>

#include "core/value/value.h"

namespace proctor {

/// EvalPlus's files are JSON, which has no tuples, sets or complex numbers. Which arguments are
/// to be read as such is a rule of that format, by task. Throws ValueError.
Value::List restore_evalplus_types(std::string_view task_id, Value::List arguments);

}  // namespace proctor
