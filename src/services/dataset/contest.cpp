#include "services/dataset/contest.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "core/value/repr.h"
#include "services/dataset/fields.h"
#include "services/dataset/packed.h"

namespace proctor {
namespace {

constexpr Bytes largest_unpacked = 1024_MiB;

// A stream is a string, or a list of its lines.
std::string stream_text(const Value& value) {
  if (value.is_string()) return value.text();
  if (!value.is_sequence()) return repr(value, std::string::npos / 2);
  std::string text;
  for (const Value& line : value.items()) text += stream_text(line) + '\n';
  return text;
}

// As text, a call has one argument a line, each in JSON.
FunctionCases::Case call_from_text(const std::string& input, const Value& output) {
  FunctionCases::Case call{.expected = output.is_string() ? json::parse(output.text()) : output};
  for (const std::string_view line : split(input, '\n')) {
    if (!trim(line).empty()) call.arguments.push_back(json::parse(line));
  }
  return call;
}

void set_tests(Problem& problem, const Value::List& inputs, const Value::List& outputs) {
  if (inputs.size() != outputs.size()) {
    throw InputError(cat("it has ", inputs.size(), " inputs and ", outputs.size(), " outputs"));
  }
  if (inputs.empty()) throw InputError("it has no tests");
  if (problem.entry_point.empty()) {
    auto& cases = problem.tests.emplace<StreamCases>();
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      cases.push_back({cat("case ", at + 1), stream_text(inputs[at]), stream_text(outputs[at])});
    }
    return;
  }
  auto& cases = problem.tests.emplace<FunctionCases>().cases;
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    if (inputs[at].is_string()) {
      cases.push_back(call_from_text(inputs[at].text(), outputs[at]));
      continue;
    }
    Value::List arguments = inputs[at].items();
    if (!arguments.empty()) arguments.front() = with_integer_keys(arguments.front());
    cases.push_back({std::move(arguments), outputs[at]});
  }
}

std::string statement(const Value& row, std::string_view name) {
  const std::string starter = text_field(row, "starter_code");
  return text_field(row, name) + (trim(starter).empty() ? "" : "\n\n" + starter);
}

Value livecodebench_cases(const Value& row, std::string_view name) {
  const Value& stored = field(row, name);
  const std::string_view text = stored.is_string() ? trim(stored.text()) : "";
  if (text.empty() || text.starts_with('[')) return list_field(row, name);
  return json::parse(unpack_text(text, largest_unpacked));
}

}  // namespace

void read_apps_tests(const Value& row, Problem& problem) {
  const Value tests = nested_field(row, "input_output");
  problem.statement = statement(row, "question");
  problem.entry_point = text_field(tests, "fn_name");
  set_tests(problem, list_field(tests, "inputs").items(), list_field(tests, "outputs").items());
}

void read_livecodebench_tests(const Value& row, Problem& problem) {
  problem.statement = statement(row, "question_content");
  problem.entry_point = text_field(nested_field(row, "metadata"), "func_name");
  Value::List inputs, outputs;
  for (const char* name : {"public_test_cases", "private_test_cases"}) {
    const Value cases = livecodebench_cases(row, name);
    for (const Value& test : cases.items()) {
      inputs.push_back(field(test, "input"));
      outputs.push_back(field(test, "output"));
      if (inputs.back().is_null() || outputs.back().is_null()) {
        throw InputError(cat("a case of '", name, "' lacks its 'input' or its 'output'"));
      }
    }
  }
  set_tests(problem, inputs, outputs);
}

Value with_integer_keys(const Value& value) {
  if (!value.is_map()) return value;
  Value::Map entries = value.entries();
  for (auto& [key, item] : entries) {
    if (!key.is_string()) return value;
    const std::string& text = key.text();
    std::int64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    if (cat(number) != text) return value;
    key = number;
  }
  return entries;
}

}  // namespace proctor
