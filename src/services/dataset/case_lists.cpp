#include "services/dataset/case_lists.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "core/value/repr.h"
#include "services/dataset/answer_rules.h"
#include "services/dataset/packed.h"
#include "services/dataset/row.h"

namespace proctor {
namespace {

// A stream is a string, or a list of its lines.
std::string stream_text(const Value& value) {
  if (value.is_string()) return value.text();
  if (!value.is_sequence()) return repr(value, std::string::npos / 2);
  std::string text;
  for (const Value& line : value.items()) text += stream_text(line) + '\n';
  return text;
}

// A harness that cannot read an answer as JSON takes it as the string that it is.
Value answer_from_text(const Value& output) {
  try {
    return output.is_string() ? json::parse(output.text()) : output;
  } catch (const json::SyntaxError&) {
    return output;
  }
}

FunctionCases::Case call_of(const Value& input, const Value& output) {
  if (!input.is_string()) {
    Value::List arguments = input.items();
    if (!arguments.empty()) arguments.front() = with_integer_keys(arguments.front());
    return {std::move(arguments), output};
  }
  // As text, a call has one argument a line, each in JSON.
  FunctionCases::Case call{.expected = answer_from_text(output)};
  for (const std::string_view line : split(input.text(), '\n')) {
    if (!trim(line).empty()) call.arguments.push_back(json::parse(line));
  }
  return call;
}

}  // namespace

void CaseList::add_columns(const Value& tests) {
  const Value inputs = list_field(tests, "inputs"), outputs = list_field(tests, "outputs");
  if (inputs.items().size() != outputs.items().size()) {
    throw InputError(
        cat("it has ", inputs.items().size(), " inputs and ", outputs.items().size(), " outputs"));
  }
  call(text_field(tests, "fn_name"));
  inputs_.insert(inputs_.end(), inputs.items().begin(), inputs.items().end());
  outputs_.insert(outputs_.end(), outputs.items().begin(), outputs.items().end());
}

void CaseList::add_each(const Value& cases) {
  for (const Value& test : cases.items()) {
    if (!has(test, "input") || !has(test, "output")) {
      throw InputError(cat("case ", size() + 1, " lacks its 'input' or its 'output'"));
    }
    call(text_field(test, "fn_name"));
    call(text_field(nested_field(test, "metadata"), "func_name"));
    inputs_.push_back(field(test, "input"));
    outputs_.push_back(field(test, "output"));
  }
}

void CaseList::call(std::string_view function) {
  function = trim(function);
  if (function.empty()) return;
  if (!function_.empty() && function_ != function) {
    throw InputError(cat("its cases call both '", function_, "' and '", function, '\''));
  }
  function_ = function;
}

void CaseList::give_to(Problem& problem, AnswerRules rules) const {
  if (inputs_.empty()) throw InputError("it has no tests");
  problem.entry_point = function_;
  if (function_.empty()) {
    auto& tests = problem.tests.emplace<IoTests>();
    tests.comparison = rules.printed;
    for (std::size_t at = 0; at < size(); ++at) {
      tests.cases.push_back(
          {cat("case ", at + 1), stream_text(inputs_[at]), stream_text(outputs_[at])});
    }
    return;
  }
  auto& tests = problem.tests.emplace<FunctionCases>();
  tests.rule = rules.returned;
  for (std::size_t at = 0; at < size(); ++at) {
    tests.cases.push_back(call_of(inputs_[at], outputs_[at]));
  }
}

Value packed_list(const Value& row, std::string_view name) {
  const Value& stored = field(row, name);
  const std::string_view text = stored.is_string() ? trim(stored.text()) : "";
  if (text.empty() || text.starts_with('[')) return list_field(row, name);
  return json::parse(unpack_text(text, largest_problem));
}

Candidate first_solution(const Value& row) {
  const Value solutions = list_field(row, "solutions");
  if (solutions.items().empty() || !solutions.at(0).is_string()) return {};
  return {solutions.at(0).text()};
}

}  // namespace proctor
