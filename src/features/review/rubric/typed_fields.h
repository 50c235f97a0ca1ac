#pragma once

#include <string>
#include <utility>

#include "core/value/fields.h"

namespace proctor::review {

/// Actions and tasks are written by a person or a model, perhaps through PowerShell.
inline FieldReader typed_fields(Value object, std::string path = {}) {
  return FieldReader(std::move(object), FieldReader::Leniency::typed, std::move(path));
}

}  // namespace proctor::review
