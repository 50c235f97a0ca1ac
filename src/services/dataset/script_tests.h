#pragma once

#include "core/judge/judge.h"
#include "services/dataset/problem.h"

// The tests of the formats whose solutions are Python functions.
namespace proctor {

/// From a problem's script and what `analyse_scripts` said of it.
Tests script_tests(Judge& judge, const Problem& problem, const Value& analysis);

}  // namespace proctor
