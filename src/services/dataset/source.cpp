#include "services/dataset/source.h"

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/language/python/definitions.h"
#include "services/dataset/fence.h"
#include "services/dataset/row.h"

namespace proctor {
namespace {

bool opens_python(std::string_view line) {
  return line.starts_with("import ") || line.starts_with("def ") || line.starts_with("class ") ||
         (line.starts_with("from ") && contains(line, " import "));
}

// Python has two names in a row only behind a keyword, and no line of it is a bare word or a fence.
bool is_sentence(std::string_view text) {
  const std::string_view line = trim(text.substr(0, text.find('\n')));
  const std::string_view word(line.begin(), std::ranges::find_if_not(line, is_name_character));
  const std::string_view rest = trim(line.substr(word.size()));
  if (word.empty()) return line.starts_with("```") || line.starts_with("<");
  for (const auto* keyword : {"import", "from", "def", "class", "async", "if", "for", "while",
                              "with", "try", "assert", "type", "pass"}) {
    if (word == keyword) return false;
  }
  return rest.size() <= 1 || is_name_character(rest.front());
}

}  // namespace

std::string with_start(std::string_view start, std::string_view code) {
  if (start.empty() || !contains(code, "from __future__")) return cat(start, code);
  std::string futures, rest;
  bool in_brackets = false;
  for (const std::string_view line : split(code, '\n')) {
    const bool is_future = in_brackets || line.starts_with("from __future__");
    (is_future ? futures : rest) += cat(line, '\n');
    in_brackets = is_future && (in_brackets || contains(line, "(")) && !contains(line, ")");
  }
  return cat(futures, start, rest);
}

std::string continued_prompt(const Problem& problem, const Candidate& code) {
  if (code.form == Candidate::Form::solution || problem.prompt.empty()) return code.text;
  const bool whole =
      defines_at_top(code.text, problem.entry_point) && code.text.find_first_of(" \t") != 0;
  return whole ? with_start(problem.prelude + '\n', code.text) : problem.prompt + code.text;
}

std::string code_in_prompt(const Value& row) {
  const Value& given = field(row, "prompt");
  std::string prompt = given.is_sequence() ? prompt_text(given) : text_field(row, "prompt");
  const std::string entry_point(trim(text_field(row, "entry_point")));
  if (!is_sentence(trim(prompt))) return prompt;
  const std::string taken = code_in(prompt, language_named("python"), {entry_point});
  const std::string_view text = taken;
  const bool fenced = text != prompt;
  for (const std::string_view line : split(text, '\n')) {
    if (!opens_python(line)) continue;
    const std::string_view code = fenced ? text : text.substr(line.data() - text.data());
    return std::string(defines_at_top(code, entry_point) ? code : "");
  }
  return "";
}

void read_prompt(const Value& row, Problem& problem) {
  problem.statement = prompt_text(field(row, "prompt"));
  problem.entry_point = trim(text_field(row, "entry_point"));
  problem.prompt = code_in_prompt(row);
  problem.source = continued_prompt;
}

Candidate prompt_and_body(const Value& row) {
  const std::string prompt = code_in_prompt(row), body = text_field(row, "canonical_solution");
  if (trim(body).empty()) return {text_field(row, "code")};
  // An indented body is nothing without its prompt.
  if (prompt.empty() && body[body.find_first_not_of("\r\n")] == ' ') return {};
  return {prompt + body};
}

TestScript script_of(const std::vector<std::string>& assertions) {
  std::string text;
  for (const std::string& assertion : assertions) text += cat(trim(assertion), '\n');
  if (trim(text).empty()) throw InputError("it has no tests");
  return {std::move(text)};
}

TestProgram test_file(std::string text) { return {.file = {"test_solution.py", std::move(text)}}; }

std::string needed_imports(const Imports& imports, std::string_view code) {
  std::set<std::string> statements;
  for (std::size_t start = 0, end = 0; !imports.empty() && start < code.size(); start = ++end) {
    while (end < code.size() && is_name_character(code[end])) ++end;
    if (end == start || (start > 0 && code[start - 1] == '.')) continue;
    const auto known = imports.find(code.substr(start, end - start));
    if (known != imports.end()) statements.insert(known->second);
  }
  return statements.empty() ? "" : join({statements.begin(), statements.end()}, "; ") + '\n';
}

}  // namespace proctor
