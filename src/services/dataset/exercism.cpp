#include "services/dataset/exercism.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "services/dataset/exercism_caveats.h"

namespace proctor {
namespace {

// Keys of the format, unlike those of the user's own data, are taken in any letter case.
const Value* field(const Value& object, std::string_view key) {
  if (const Value* exact = object.find(key)) return exact;
  if (!object.is_map()) return nullptr;
  for (const auto& [name, value] : object.entries()) {
    if (lower(name.text()) == key) return &value;
  }
  return nullptr;
}

std::string text_field(const Value& object, std::string_view key) {
  const Value* value = field(object, key);
  return value != nullptr && value->is_string() ? value->text() : "";
}

class Flattener {
 public:
  explicit Flattener(const std::string& path) : path_(path) {}

  std::vector<Exercise::Case> live_cases(const Value& root) {
    add_group(root, "");
    std::erase_if(found_, [&](const Found& one) { return replaced_.contains(one.uuid); });
    std::map<std::string, int> uses;
    for (const Found& one : found_) ++uses[one.test.name];
    std::vector<Exercise::Case> cases;
    for (Found& one : found_) {
      if (uses[one.test.name] > 1) one.test.name.insert(0, one.group);
      cases.push_back(std::move(one.test));
    }
    return cases;
  }

 private:
  struct Found {
    Exercise::Case test;
    std::string uuid, group;
  };

  void add_group(const Value& group, const std::string& prefix) {
    const Value* cases = field(group, "cases");
    if (cases == nullptr || !cases->is_sequence()) {
      throw InputError(cat(path_, ": expected an object with a list named \"cases\""));
    }
    for (const Value& entry : cases->items()) {
      if (field(entry, "cases") == nullptr) {
        add_case(entry, prefix);
      } else {
        const std::string name = text_field(entry, "description");
        add_group(entry, name.empty() ? prefix : cat(prefix, name, ": "));
      }
    }
  }

  void add_case(const Value& entry, const std::string& group) {
    Exercise::Case test{text_field(entry, "description"), text_field(entry, "property")};
    if (test.name.empty()) test.name = cat("case ", found_.size() + 1);
    const auto demand = [&](bool present, const char* what) {
      if (!present) throw InputError(cat(path_, ": the case '", test.name, "' needs ", what));
    };
    const Value* input = field(entry, "input");
    const Value* expected = field(entry, "expected");
    demand(!test.property.empty(), "\"property\", the name of the function to call");
    demand(input != nullptr && input->is_map(), "\"input\", an object with the arguments");
    demand(expected != nullptr, "\"expected\"");
    test.input = *input;
    test.expected = *expected;
    if (const Value* scenarios = field(entry, "scenarios"); scenarios && scenarios->is_sequence()) {
      for (const Value& scenario : scenarios->items()) {
        if (scenario.is_string()) test.scenarios.push_back(scenario.text());
      }
    }
    if (const std::string older = text_field(entry, "reimplements"); !older.empty()) {
      replaced_.insert(older);
    }
    found_.push_back({std::move(test), text_field(entry, "uuid"), group});
  }

  const std::string& path_;
  std::vector<Found> found_;
  std::set<std::string> replaced_;
};

template <typename Named>
Named& find_or_add(std::vector<Named>& all, const std::string& name) {
  const auto found = std::ranges::find(all, name, &Named::name);
  return found != all.end() ? *found : all.emplace_back(Named{name});
}

void add_arguments(CallTests::Call& call, const Exercise::Case& test, const Signature& signature,
                   const Language& language) {
  std::size_t given = 0;
  for (const Signature::Parameter& parameter : signature.parameters) {
    const Value* argument = test.input.find(parameter.name);
    if (argument == nullptr && language.keyword_arguments) continue;
    call.arguments.push_back(argument != nullptr ? *argument : Value());
    call.keywords.push_back(language.spell ? language.spell(parameter.name) : parameter.name);
    if (argument != nullptr) given = call.arguments.size();
  }
  call.arguments.resize(given);
  call.keywords.resize(given);
}

}  // namespace

bool Exercise::Case::demands_error() const {
  return expected.find("error") != nullptr && expected.entries().size() == 1;
}

std::vector<Signature> Exercise::signatures() const {
  std::vector<Signature> all;
  std::map<std::string, std::size_t> calls;
  for (const Case& test : cases) {
    Signature& signature = find_or_add(all, test.property);
    ++calls[test.property];
    for (const auto& [name, value] : test.input.entries()) {
      find_or_add(signature.parameters, name.text()).examples.push_back(value);
    }
    if (!test.demands_error()) signature.results.push_back(test.expected);
  }
  for (Signature& signature : all) {
    for (Signature::Parameter& parameter : signature.parameters) {
      parameter.optional = parameter.examples.size() < calls[signature.name];
    }
  }
  return all;
}

Exercise parse_exercise(std::string_view text, const std::string& path) {
  const Value root = json::parse_input(text, path);
  Exercise exercise{text_field(root, "exercise"), sha256(text), Flattener(path).live_cases(root)};
  if (exercise.cases.empty()) throw InputError(path + ": it has no cases");
  return exercise;
}

Exercise read_exercise(const std::string& canonical_data_path) {
  return parse_exercise(read_input(canonical_data_path, "the cases"), canonical_data_path);
}

std::vector<std::string> exercise_notes(const Exercise& exercise) {
  std::map<std::string, int> counts;
  const Caveats caveats(exercise);
  for (const Exercise::Case& test : exercise.cases) ++counts[caveats.obstacle(test)];
  counts.erase("");
  std::vector<std::string> notes;
  notes.reserve(counts.size());
  for (const auto& [obstacle, count] : counts) {
    notes.push_back(
        cat(count, " of ", exercise.cases.size(),
            " cases are not call-and-compare, so a right solution may fail them: ", obstacle));
  }
  return notes;
}

Tests exercise_tests(const Exercise& exercise, const Language& language,
                     std::optional<double> tolerance, const std::set<std::size_t>& left_out) {
  const Equality rule{.tuples_are_lists = true,
                      .booleans_are_numbers = language.booleans_are_numbers,
                      .absolute_tolerance = tolerance.value_or(0),
                      .relative_tolerance = tolerance.value_or(0),
                      .either_tolerance = true};
  std::vector<Signature> signatures = exercise.signatures();
  const Caveats caveats(exercise);
  CallTests calls;
  for (const Exercise::Case& test : exercise.cases) {
    if (left_out.contains(static_cast<std::size_t>(&test - exercise.cases.data()))) continue;
    CallTests::Call call{.name = test.name,
                         .function = language.spell ? language.spell(test.property) : test.property,
                         .expected = test.expected,
                         .must_raise = test.demands_error(),
                         .comparison = compare_by(rule)};
    add_arguments(call, test, find_or_add(signatures, test.property), language);
    if (const std::string obstacle = caveats.obstacle(test); !obstacle.empty()) {
      call.caveat = "this case is not call-and-compare: " + obstacle;
    } else if (!tolerance && holds(test.expected, Value::Kind::real)) {
      call.caveat = "floats are compared exactly; --tolerance allows for rounding";
    }
    calls.add(call);
  }
  return {std::move(calls), exercise.sha256, exercise_notes(exercise)};
}

}  // namespace proctor
