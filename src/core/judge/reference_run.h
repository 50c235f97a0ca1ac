#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/judge/trial.h"

namespace proctor {

/// The cases that the tests' reference fails sealed and passes shared. The answer is remembered.
std::vector<std::string> cases_needing_one_process(const Trial& trial, const TestProgram& tests,
                                                   const Value::Map& choice);

/// The details of the `changed_argument` signals that the reference itself earns: at those calls
/// the tests mean an argument's new state. Nothing if the reference fails. It is remembered too.
std::optional<std::vector<std::string>> changes_that_are_meant(const Trial& trial,
                                                               const TestProgram& tests,
                                                               const Value::Map& choice);

inline constexpr std::string_view changed_argument = "changed_argument";

}  // namespace proctor
