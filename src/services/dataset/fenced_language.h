#pragma once

#include <string_view>

#include "core/judge/judge.h"

// Where the tests allow several languages, a reply's fence picks one. The model writes the fence,
// so no choice of its own may turn a failure into an error.
namespace proctor {

/// The language that the fence names, if it takes tests of `kind` and is installed; else null.
const Language* fenced_language(Judge& judge, std::string_view reply, TestKind kind);

/// Says so in a verdict that failed, if the fence names another language, which is not installed.
void note_missing_language(Judge& judge, std::string_view reply, Verdict& verdict);

}  // namespace proctor
