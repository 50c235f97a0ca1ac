#pragma once

#include <optional>
#include <string>

#include "core/judge/tests.h"
#include "services/dataset/problem.h"

// The tests of APPS, TACO and LiveCodeBench, each with its data set's way of comparing.
// A `tolerance` replaces that data set's rule for numbers.
namespace proctor {

CallTests contest_calls(Format format, const FunctionCases& cases, const std::string& function,
                        std::optional<double> tolerance);

IoTests contest_streams(Format format, StreamCases cases, std::optional<double> tolerance);

}  // namespace proctor
