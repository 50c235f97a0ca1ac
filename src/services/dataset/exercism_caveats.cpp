#include "services/dataset/exercism_caveats.h"

#include <algorithm>

#include "core/base/text.h"

namespace proctor {
namespace {

template <typename Test>
bool any_text(const Value& value, Test test) {
  if (value.is_string()) return test(std::string_view(value.text()));
  if (value.is_map()) {
    return std::ranges::any_of(value.entries(),
                               [&](const auto& entry) { return any_text(entry.second, test); });
  }
  return value.is_sequence() && std::ranges::any_of(value.items(), [&](const Value& item) {
           return any_text(item, test);
         });
}

bool is_function(std::string_view text) {
  return (text.starts_with('(') || text.starts_with("fn(")) &&
         (contains(text, ") =>") || contains(text, ") ->"));
}

bool is_condition(std::string_view text) {
  return contains(text, " == ") || contains(text, " === ") || contains(text, " && ");
}

bool is_file_name(std::string_view text) { return text.ends_with(".txt") && !contains(text, " "); }

bool is_script(const Value& argument, std::string_view name) {
  return (name == "operations" || name == "commands") && argument.is_sequence() &&
         std::ranges::all_of(argument.items(), &Value::is_map);
}

// Numbers, or a flat list of them.
bool is_numeric(const Value& value) {
  return value.is_number() || (value.is_sequence() && !value.items().empty() &&
                               std::ranges::all_of(value.items(), &Value::is_number));
}

}  // namespace

Caveats::Caveats(const Exercise& exercise) {
  for (const Exercise::Case& test : exercise.cases) {
    for (const auto& [name, argument] : test.input.entries()) {
      if (is_numeric(argument)) numeric_parameters_.insert(name.text());
    }
  }
}

std::string Caveats::obstacle(const Exercise::Case& test) const {
  if (std::ranges::count(test.scenarios, "random") > 0) return "the result is random";
  if (any_text(test.input, is_function)) return "an input is a function, written as text";
  if (any_text(test.expected, is_condition)) return "what is expected is a condition, not a value";
  if (any_text(test.input, is_file_name)) return "an input names files that are not supplied";
  for (const auto& [name, argument] : test.input.entries()) {
    if (is_script(argument, name.text()))
      return "it is a script of operations on an object with state";
    if (numeric_parameters_.contains(name.text()) && holds(argument, Value::Kind::string) &&
        holds(test.expected, Value::Kind::integer) && !holds(test.expected, Value::Kind::string)) {
      return "a number is written as a formula";
    }
  }
  return "";
}

}  // namespace proctor
