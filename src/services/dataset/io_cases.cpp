#include "services/dataset/io_cases.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor {
namespace {

std::vector<IoTests::Case> read_folder(const std::string& folder) {
  std::map<std::string, std::string> answers;
  std::vector<std::string> inputs;
  for (const std::string& name : list_folder(folder)) {
    // macOS leaves "._1.in" beside "1.in".
    if (name.starts_with('.')) continue;
    const std::string kind = extension(name);
    if (kind == ".in") inputs.push_back(name);
    // Where both are there, the ".out" is some program's output.
    if (kind == ".out" || kind == ".ans") answers.emplace(stem(name), name);
  }
  // So that 2 comes before 10.
  std::ranges::sort(inputs, [](const std::string& left, const std::string& right) {
    return ::strverscmp(left.c_str(), right.c_str()) < 0;
  });
  std::vector<IoTests::Case> cases;
  for (const std::string& input : inputs) {
    const std::string name = stem(input);
    const auto answer = answers.extract(name);
    if (!answer)
      throw InputError(cat(folder, '/', input, " has no ", name, ".out or ", name, ".ans"));
    cases.push_back({name, read_input(cat(folder, '/', input), "the input"),
                     read_input(cat(folder, '/', answer.mapped()), "the answer")});
  }
  if (!answers.empty()) {
    const auto& [name, file] = *answers.begin();
    throw InputError(cat(folder, '/', file, " has no ", name, ".in"));
  }
  if (cases.empty()) throw InputError(folder + " has no cases: no readable file ends in .in");
  return cases;
}

// A text, a number, or a list of lines.
std::string as_text(const Value& value) {
  if (value.is_number()) return json::write(value, json::Dialect::python);
  if (!value.is_sequence()) return value.text();
  std::string lines;
  for (const Value& line : value.items()) lines += as_text(line) + '\n';
  return lines;
}

std::vector<IoTests::Case> read_json(std::string_view text, const std::string& path) {
  const Value root = json::parse_input(text, path);
  const auto list = [&](std::string_view key) -> const Value::List& {
    if (root.is_map()) {
      for (const auto& [name, value] : root.entries()) {
        if (lower(name.text()) == key && value.is_sequence()) return value.items();
      }
    }
    throw InputError(cat(path, ": expected an object with a list named \"", key, '"'));
  };
  const Value::List& inputs = list("inputs");
  const Value::List& outputs = list("outputs");
  for (const auto& [name, value] : root.entries()) {
    constexpr std::array unread = {"checker", "interactor", "tolerance",
                                   "fn_name", "func_name",  "assert_case"};
    if (!truthy(value) || std::ranges::count(unread, lower(name.text())) == 0) continue;
    throw InputError(
        cat(path, ": '", name.text(), "' has no meaning beside the inputs and outputs: ",
            "give a checker or a tolerance apart from the cases, and calls as a problem"));
  }
  if (inputs.size() != outputs.size() || inputs.empty()) {
    throw InputError(cat(path, ": it has ", inputs.size(), " inputs and ", outputs.size(),
                         " outputs; it needs as many of each, and at least one"));
  }
  std::vector<IoTests::Case> cases;
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    try {
      cases.push_back({cat(at + 1), as_text(inputs[at]), as_text(outputs[at])});
    } catch (const ValueError& error) {
      throw InputError(cat(path, ": case ", at + 1, ": ", error.what()));
    }
  }
  return cases;
}

Tests as_tests(std::vector<IoTests::Case> cases) {
  IoTests tests{.cases = std::move(cases)};
  std::string digests;
  for (IoTests::Case& test : tests.cases) {
    test.input = with_unix_line_ends(test.input);
    test.answer = with_unix_line_ends(test.answer);
    digests += sha256(test.input) + sha256(test.answer);
  }
  return {std::move(tests), sha256(digests)};
}

}  // namespace

std::string with_unix_line_ends(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\r' || text.substr(at, 2) != "\r\n") out += text[at];
  }
  return out;
}

Tests read_io_cases(const std::string& path) {
  if (is_folder(path)) return as_tests(read_folder(path));
  return parse_io_cases(read_input(path, "the cases"), path);
}

Tests parse_io_cases(std::string_view text, const std::string& path) {
  return as_tests(read_json(text, path));
}

}  // namespace proctor
