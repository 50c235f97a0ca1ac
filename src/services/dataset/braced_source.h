#pragma once

#include <string>
#include <string_view>

#include "services/dataset/problem.h"

// Prompts that end by opening a function's brace, as MultiPL-E's and MBXP's do.
namespace proctor {

/// For `Problem::source`: a complete file, whether the candidate is the function's body, the whole
/// function, or a whole file. Each gets the prompt's imports.
std::string braced_source(const Problem& problem, const Candidate& code);

/// The same where a completion may stop before the braces that the prompt opened are closed.
std::string closed_source(const Problem& problem, const Candidate& code);

/// The prompt's lines that import or include something.
std::string imports_of(std::string_view prompt);

/// The name of the function that the prompt's last line declares, and of its last class.
std::string last_function(std::string_view prompt);
std::string last_class(std::string_view prompt);

}  // namespace proctor
