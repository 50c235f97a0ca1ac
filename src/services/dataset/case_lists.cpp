#include "services/dataset/case_lists.h"

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "core/value/repr.h"
#include "services/dataset/fence.h"
#include "services/dataset/io_cases.h"
#include "services/dataset/packed.h"
#include "services/dataset/row.h"

namespace proctor {
namespace {

// A stream is a string, a list of its lines, or in SandboxFusion an object that names the stream.
std::string stream_text(const Value& value) {
  if (value.is_string()) return value.text();
  if (value.is_map() && value.entries().size() == 1 &&
      (has(value, "stdin") || has(value, "stdout"))) {
    return stream_text(value.entries().front().second);
  }
  if (value.is_null() || value.is_map()) {
    throw InputError(cat("a case's input or output is ", describe(value.kind()), ", and no text"));
  }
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

bool is_set(const Value& value) {
  return value.is_string() ? !trim(value.text()).empty() : truthy(value);
}

bool is_text(const Value& stream) {
  return stream.is_string() || stream.is_map() ||
         (stream.is_sequence() && std::ranges::all_of(stream.items(), &Value::is_string));
}

// What a case may have beside the fields that `add_each` reads.
bool is_remark(const std::string& name) {
  constexpr std::array known = {"input",       "output",      "type",   "testtype",  "fn_name",
                                "func_name",   "metadata",    "id",     "index",     "name",
                                "description", "explanation", "note",   "comment",   "public",
                                "is_public",   "source",      "test_i", "problem_id"};
  return std::ranges::count(known, lower(trim(name))) > 0;
}

}  // namespace

CaseList::CaseList(const Value& row) : statement_(statement_of(row)) {
  heed(row);
  asks_for_function_ = is_set(field(row, "entry_point")) ||
                       contains(prompt_text(field(row, "starter_code")), "def ");
}

void CaseList::heed(const Value& fields) {
  for (const char* name : {"fn_name", "func_name"}) call(text_field(fields, name));
  const Value& metadata = field(fields, "metadata");
  if (!metadata.is_string() || contains(metadata.text(), "func_name")) {
    call(text_field(nested_field(fields, "metadata"), "func_name"));
  }
  if (is_set(field(fields, "generated_checker"))) {
    checking_.checker = {"checker.py", text_field(fields, "generated_checker")};
    checking_.checker_style = CheckerStyle::score;
  }
  const Value& checker = field(fields, "checker");
  if (checker.is_string() && contains(checker.text(), "testlib.h")) {
    checking_.checker = {"checker.cpp", checker.text()};
    checking_.checker_style = CheckerStyle::testlib;
  } else if (is_set(checker)) {
    throw InputError("it has a 'checker' that is not testlib's, so how to call it is not known");
  }
  for (const char* name : {"interactor", "special_judge", "spj", "output_validator", "tolerance",
                           "atol", "rtol", "epsilon", "float_tolerance", "assert_case"}) {
    const Value& value = field(fields, name);
    if (value.is_sequence() ? std::ranges::none_of(value.items(), is_set) : !is_set(value))
      continue;
    throw InputError(
        cat("it has '", name, "', which bears on the verdict and is not understood here"));
  }
  if (lower(text_field(fields, "input_mode")) == "file" || is_set(field(fields, "input_file")) ||
      is_set(field(fields, "output_file"))) {
    throw InputError("its solutions use named files in place of standard input and output");
  }
}

void CaseList::add_columns(const Value& tests) {
  const Value inputs = list_field(tests, "inputs"), outputs = list_field(tests, "outputs");
  if (inputs.items().size() != outputs.items().size()) {
    throw InputError(
        cat("it has ", inputs.items().size(), " inputs and ", outputs.items().size(), " outputs"));
  }
  heed(tests);
  inputs_.insert(inputs_.end(), inputs.items().begin(), inputs.items().end());
  outputs_.insert(outputs_.end(), outputs.items().begin(), outputs.items().end());
}

void CaseList::add_each(const Value& cases) {
  for (const Value& test : cases.items()) {
    if (!has(test, "input") || !has(test, "output")) {
      throw InputError(cat("case ", size() + 1, " lacks its 'input' or its 'output'"));
    }
    for (const auto& [name, value] : test.entries()) {
      if (value.is_null() || is_remark(name.text())) continue;
      throw InputError(cat("case ", size() + 1, " has '", shorten(name.text(), 40),
                           "', which is not understood"));
    }
    if (test.entries().size() > 2) heed(test);
    heed_kind(lower(prompt_text(first_field(test, {"type", "testtype"}))));
    inputs_.push_back(field(test, "input"));
    outputs_.push_back(field(test, "output"));
  }
}

void CaseList::heed_kind(const std::string& kind) {
  if (kind == "functional" || kind == "function_call") {
    has_calls_ = true;
  } else if (kind == "stdin" || kind == "stdin_stdout" || kind == "stdio") {
    has_streams_ = true;
  } else if (!kind.empty()) {
    throw InputError(
        cat("case ", size() + 1, " is of the unknown type '", shorten(kind, 40), '\''));
  }
}

void CaseList::call(std::string_view function) {
  function = trim(function);
  if (function.empty()) return;
  if (!std::ranges::all_of(
          function, [](char letter) { return is_name_character(letter) || letter == '.'; })) {
    throw InputError(cat("its function '", printable(shorten(function, 60)), "' is not a name"));
  }
  if (!function_.empty() && function_ != function) {
    throw InputError(cat("its cases call both '", function_, "' and '", function, '\''));
  }
  function_ = function;
}

void CaseList::give_to(Problem& problem, AnswerRules rules) const {
  if (inputs_.empty()) throw InputError("it has no tests");
  problem.statement = statement_;
  problem.entry_point = function_;
  if (function_.empty()) {
    if (has_calls_ || (asks_for_function_ && !std::ranges::all_of(inputs_, is_text)))
      throw InputError("its cases are calls, but no 'fn_name' or 'func_name' says of what");
    auto& tests = problem.tests.emplace<IoTests>(checking_);
    tests.comparison = rules.printed;
    for (std::size_t at = 0; at < size(); ++at) {
      tests.cases.push_back({cat("case ", at + 1), with_unix_line_ends(stream_text(inputs_[at])),
                             with_unix_line_ends(stream_text(outputs_[at]))});
    }
    return;
  }
  if (has_streams_ || checking_.checker) {
    throw InputError(
        cat("it names the function '", function_, "', but has ",
            has_streams_ ? "cases for standard input" : "a checker of printed output"));
  }
  auto& tests = problem.tests.emplace<FunctionCases>();
  for (std::size_t at = 0; at < size(); ++at) {
    tests.cases.push_back(call_of(inputs_[at], outputs_[at]));
  }
  const bool is_bare = std::ranges::any_of(tests.cases, [](const FunctionCases::Case& call) {
    return call.expected.is_sequence() && call.expected.items().size() != 1;
  });
  tests.rule = is_bare ? rules.returned_bare : rules.returned;
}

Value packed_list(const Value& row, std::string_view name) {
  const Value& stored = field(row, name);
  const std::string_view text = stored.is_string() ? trim(stored.text()) : "";
  if (text.empty() || text.starts_with('[')) return list_field(row, name);
  return json::parse(unpack_text(text, largest_problem));
}

Candidate first_solution(const Value& row) {
  Value given = first_field(row, {"solutions", "gold_standard_solution", "solution"});
  if (given.is_null()) given = field(field(row, "extra_info"), "reference");
  const std::string_view text = given.is_string() ? trim(given.text()) : "";
  if (text == "[]" || text.starts_with("[\"")) given = json::parse(text);
  if (given.is_sequence() && !given.items().empty()) given = Value(given.at(0));
  return {given.is_string() ? given.text() : ""};
}

}  // namespace proctor
