#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

// Guesses that bear only on speed: a module imported ahead saves its import, but slows each fork.
namespace proctor {

/// The dotted names that a source's import lines may stand for.
std::set<std::string> imports_in(std::string_view source);

std::string top_of(const std::string& module);

/// Whether a job with these imports needs nothing imported ahead.
bool is_light(const std::set<std::string>& imports);

// Parts of the standard library: what most programs import, what these imports add to that, and
// all that tests are likely to need.
std::vector<std::string> usual_modules();
std::vector<std::string> further_standard_modules(const std::set<std::string>& imports);
std::vector<std::string> modules_for_tests();

}  // namespace proctor
