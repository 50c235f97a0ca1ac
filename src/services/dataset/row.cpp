#include "services/dataset/row.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/value/fields.h"
#include "core/value/json.h"
#include "services/dataset/fence.h"
#include "services/dataset/packed.h"
#include "services/dataset/python_literal.h"

namespace proctor {
namespace {

FieldReader reader_of(const Value& row) {
  return FieldReader(row, FieldReader::Leniency::any_case);
}

bool looks_like_json(std::string_view text) {
  return text.find_first_of("{[\"") == 0 && !text.starts_with(R"(""")");
}

Value from_text(const std::string& given) {
  const std::string_view text = trim(given);
  if (text.empty()) throw InputError("'problem' is empty");
  if (looks_like_json(text)) return parse_json_or_literal(text, "'problem'");
  // A script that tests anything has a space or a call.
  if (text.find_first_of(" (") == std::string_view::npos) {
    return json::parse_input(unpack_text(text, largest_problem), "'problem'");
  }
  return Value::List{given};
}

// Most data sets call the statement `problem`.
bool is_prose(const Value& problem) {
  return problem.is_string() && !looks_like_json(trim(problem.text())) &&
         contains(problem.text(), " ") && !contains(problem.text(), "assert");
}

bool imports_solution(std::string_view script) {
  return std::ranges::any_of(split(script, '\n'), [](std::string_view line) {
    const std::string words = cat(trim_end(line), ' ');
    return words.starts_with("from solution ") || words.starts_with("import solution ");
  });
}

// A data frame has NaN where a row lacks a field.
Value without_gaps(const Value& row) {
  const auto is_gap = [](const auto& entry) {
    return entry.second.kind() == Value::Kind::real && std::isnan(entry.second.real());
  };
  if (std::ranges::none_of(row.entries(), is_gap)) return row;
  Value::Map entries = row.entries();
  std::erase_if(entries, is_gap);
  return entries;
}

}  // namespace

Value as_row(const Value& given) {
  if (given.is_string()) return as_row(from_text(without_bom(given.text())));
  if (given.is_map()) return without_gaps(given);
  if (!given.is_sequence()) {
    throw InputError(cat("'problem' must be a data set's row, not ", describe(given.kind())));
  }
  if (holds_cases(given)) return Value::Map{{"tests", given}};
  std::string script = join(given.texts(), "\n");
  if (imports_solution(script)) return Value::Map{{"pytest", std::move(script)}};
  return Value::Map{{"test_list", given}};
}

Value unwrapped(const Value& row, std::string_view name, const Value& inner) {
  Value::Map entries = inner.entries();
  std::erase_if(entries, [](const auto& entry) { return entry.second.is_null(); });
  for (const auto& entry : row.entries()) {
    const std::string key = lower(trim(entry.first.text()));
    if (key != name && !has(inner, key)) entries.push_back(entry);
  }
  return entries;
}

std::optional<Value> unwrapped(const Value& row) {
  for (const std::string_view name : {"test", "ground_truth", "reward_model", "tests", "test_cases",
                                      "unit_tests", "verifier_metadata", "problem"}) {
    const Value& inner = field(row, name);
    if (inner.is_null() || (name == "problem" && is_prose(inner))) continue;
    return unwrapped(row, name, as_row(inner));
  }
  return std::nullopt;
}

bool holds_cases(const Value& tests) {
  if (tests.is_sequence()) return !tests.items().empty() && tests.at(0).is_map();
  const std::string_view text = tests.is_string() ? trim(tests.text()) : "";
  return text.starts_with('[') && trim(text.substr(1)).starts_with('{');
}

// The reader shares the row's contents, so the field outlives it.
const Value& field(const Value& row, std::string_view name) {
  return row.is_map() ? reader_of(row)[name] : row[name];
}

std::string text_field(const Value& row, std::string_view name) {
  return has(row, name) ? reader_of(row).text(name).value_or("") : "";
}

Value nested_field(const Value& row, std::string_view name) {
  const Value& value = field(row, name);
  if (!value.is_string()) return value;
  if (trim(value.text()).empty()) return {};
  return parse_json_or_literal(value.text(), cat('\'', name, '\''));
}

Value list_field(const Value& row, std::string_view name) {
  Value value = nested_field(row, name);
  // EvalPlus writes an empty list of inputs as {}.
  if (value.is_null() || (value.is_map() && value.entries().empty())) return Value::List();
  if (!value.is_sequence()) reader_of(Value::Map{{name, value}}).refuse(name, "a list");
  return value;
}

bool has(const Value& row, std::string_view name) { return !field(row, name).is_null(); }

void require(const Value& row, std::string_view format, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (!has(row, name)) throw InputError(cat("a problem of ", format, " needs '", name, "'"));
  }
}

const Value& first_field(const Value& row, std::initializer_list<std::string_view> names) {
  const auto* found = std::ranges::find_if(names, [&](auto name) { return has(row, name); });
  return field(row, found == names.end() ? *names.begin() : *found);
}

std::string_view id_name(const Value& row) {
  for (const std::string_view name : {"task_id", "question_id", "problem_id"}) {
    if (has(row, name)) return name;
  }
  return "id";
}

const Value& id_field(const Value& row) { return field(row, id_name(row)); }

std::optional<std::string> id_text(const Value& id) {
  if (id.is_string()) return std::string(trim(id.text()));
  if (id.kind() == Value::Kind::integer) return cat(id.integer());
  // A data frame writes the integers of a column that has a gap as floats.
  if (id.is_number() && std::fabs(id.real()) < 1e15 && id.real() == std::trunc(id.real())) {
    return cat(static_cast<std::int64_t>(id.real()));
  }
  return std::nullopt;
}

std::string prompt_text(const Value& prompt) {
  if (prompt.is_string()) return prompt.text();
  std::string text;
  if (!prompt.is_sequence()) return text;
  for (const Value& turn : prompt.items()) {
    const Value& role = turn["role"];
    if (role.is_string() && role.text() == "user") text = prompt_text(turn["content"]);
    if (role.is_null()) text += prompt_text(turn["text"]);
  }
  return text;
}

std::string statement_of(const Value& row) {
  const std::string starter = prompt_text(field(row, "starter_code"));
  return prompt_text(first_field(
             row, {"question", "question_content", "problem_description", "problem_statement",
                   "query", "problem", "description", "instruction", "text", "prompt"})) +
         (trim(starter).empty() ? "" : "\n\n" + starter);
}

std::string tests_text(const Value& row, std::string_view name) {
  std::string text = without_bom(text_field(row, name));
  if (trim(text).empty()) throw InputError("it has no tests");
  return text;
}

std::vector<File> files_field(const Value& row, std::string_view name) {
  std::vector<File> files;
  if (!has(row, name)) return files;
  for (const auto& [path, text] : field(row, name).entries()) {
    const std::vector<std::string_view> parts = split(path.text(), '/');
    if (std::ranges::any_of(parts, [](auto part) { return part.empty() || part == ".."; })) {
      throw InputError(cat('\'', shorten(path.text(), 100), "' is no path inside a project"));
    }
    files.push_back({path.text(), text.text()});
  }
  return files;
}

const Language* language_of_row(const Value& row) {
  // MultiPL-E names a language by the end of its files' names: "rs", "go_test.go".
  const std::string given = text_field(row, "language");
  const std::string_view name = trim(std::string_view(given).substr(given.rfind('.') + 1));
  if (name.empty()) return nullptr;
  const Language* tagged = language_tagged(name);
  return tagged != nullptr ? tagged : &language_named(name);
}

const Language* only_python(const Value& /*row*/) { return &language_named("python"); }

}  // namespace proctor
