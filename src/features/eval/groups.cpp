#include "features/eval/groups.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "core/base/text.h"
#include "core/value/fields.h"
#include "core/value/json.h"

namespace proctor {
namespace {

constexpr std::size_t longest_label = 200;

// Data sets keep objects and lists as JSON in a string too.
Value unpacked(const Value& value) {
  if (!value.is_string() || value.text().find_first_of("{[") != 0) return value;
  try {
    return json::parse(value.text());
  } catch (const ValueError&) {
    return value;
  }
}

Value value_at(const Value& object, std::string_view path) {
  if (!object.is_map()) return {};
  const FieldReader fields(object, FieldReader::Leniency::any_case);
  if (const Value& value = fields[lower(path)]; !value.is_null()) return unpacked(value);
  const std::size_t dot = path.find('.');
  if (dot == std::string_view::npos) return {};
  return value_at(unpacked(fields[lower(path.substr(0, dot))]), path.substr(dot + 1));
}

std::set<std::string> labels_of(const Value& value) {
  std::set<std::string> labels;
  for (const Value& item : value.is_sequence() ? value.items() : Value::List{value}) {
    labels.insert(shorten(item.is_string() ? item.text() : json::write(item), longest_label));
  }
  return labels.empty() ? std::set<std::string>{"null"} : labels;
}

// Labels that are no number come last.
double as_number(std::string_view label) {
  double number = 0;
  const auto [end, error] = std::from_chars(label.begin(), label.end(), number);
  return error == std::errc() && end == label.end() && std::isfinite(number) ? number : INFINITY;
}

Value row_or_null(const ProblemSet& problems, std::size_t index) {
  try {
    return problems.row(index);
  } catch (const InputError&) {
    return {};  // Its samples' results will say how it is broken.
  }
}

bool some_sample_has(const Samples& samples, const std::string& field) {
  Spool::Position position = 0;
  for (std::size_t at = 0; at < samples.count(); ++at, position = samples.lines().after(position)) {
    if (!value_at(json::parse(samples.lines().read(position)), field).is_null()) return true;
  }
  return false;
}

}  // namespace

Groups::Groups(const std::vector<std::string>& fields, const ProblemSet& problems,
               const Samples& samples) {
  for (const std::string& name : fields) {
    if (std::ranges::count(fields_, name, &Field::name) == 0) fields_.push_back({name});
  }
  if (empty()) return;
  std::set<std::string> known;
  for (const auto& [problem, uses] : samples.demands()) {
    const Value row = row_or_null(problems, problem);
    if (!row.is_map()) continue;
    for (const auto& [key, value] : row.entries()) known.insert(key.text());
    const ProblemSet::Entry& entry = problems.entries()[problem];
    const Value implied =
        Value::Map{{"format", entry.format != nullptr ? Value(entry.format->name) : Value()},
                   {"language", entry.language != nullptr ? Value(entry.language->name) : Value()}};
    for (Field& field : fields_) {
      Value value = value_at(row, field.name);
      if (value.is_null()) value = value_at(implied, field.name);
      if (!value.is_null()) field.of_problem.emplace(problem, std::move(value));
    }
  }
  for (const Field& field : fields_) {
    if (!field.of_problem.empty() || some_sample_has(samples, field.name)) continue;
    throw InputError(cat("--group-by: no sample or problem has the field '", field.name,
                         "'; the problems have ",
                         shorten(join({known.begin(), known.end()}, ", "), 400)));
  }
}

void Groups::add(const Sample& sample, const Outcome& outcome) {
  for (Field& field : fields_) {
    Value value = value_at(sample.fields, field.name);
    const auto inherited = field.of_problem.find(sample.problem);
    if (value.is_null() && inherited != field.of_problem.end()) value = inherited->second;
    for (const std::string& label : labels_of(value)) {
      field.scores[label].add(sample.problem, outcome);
    }
  }
}

std::vector<Groups::OfField> Groups::sorted() const {
  std::vector<OfField> all;
  for (const Field& field : fields_) {
    auto& groups = all.emplace_back(OfField{field.name}).groups;
    for (const auto& [label, scores] : field.scores) groups.emplace_back(label, &scores);
    std::ranges::stable_sort(groups, {}, [](const auto& group) { return as_number(group.first); });
  }
  return all;
}

}  // namespace proctor
