#include "services/dataset/wrapped_program.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "core/base/text.h"
#include "services/dataset/fence.h"

namespace proctor {
namespace {

/// One logical line of Python, with all of its physical lines.
struct Statement {
  std::string_view text;
  std::vector<std::string_view> words;  ///< Outside strings and comments.

  std::size_t indent() const { return text.find_first_not_of(" \t"); }
  bool has(std::string_view word) const { return std::ranges::count(words, word) > 0; }
};

std::size_t end_of_string(std::string_view code, std::size_t at) {
  const std::string triple(3, code[at]);
  const std::string_view quote = code.substr(at, code.substr(at, 3) == triple ? 3 : 1);
  for (at += quote.size(); at < code.size(); at += code[at] == '\\' ? 2 : 1) {
    if (code.substr(at).starts_with(quote)) return at + quote.size();
    if (code[at] == '\n' && quote.size() == 1) return at;
  }
  return code.size();
}

Statement take_statement(std::string_view& code) {
  Statement statement;
  std::size_t at = 0;
  for (int depth = 0; at < code.size();) {
    const std::size_t start = at++;
    const char character = code[start];
    if (character == '\n' && depth <= 0) break;
    if (character == '#') at = std::min(code.find('\n', at), code.size());
    if (character == '"' || character == '\'') at = end_of_string(code, start);
    if (character == '\\') at = std::min(code.find('\n', at), code.size() - 1) + 1;
    if (character == '(' || character == '[' || character == '{') ++depth;
    if (character == ')' || character == ']' || character == '}') --depth;
    if (!is_name_character(character)) continue;
    while (at < code.size() && is_name_character(code[at])) ++at;
    statement.words.push_back(code.substr(start, at - start));
  }
  statement.text = code.substr(0, at);
  code.remove_prefix(at);
  return statement;
}

bool needs_wrapping(std::string_view code) {
  std::vector<std::size_t> functions;  // The indent of each `def` that is still open.
  while (!code.empty()) {
    const Statement statement = take_statement(code);
    if (statement.words.empty()) continue;
    while (!functions.empty() && statement.indent() <= functions.back()) functions.pop_back();
    if (statement.has("def")) functions.push_back(statement.indent());
    if (functions.empty() && statement.has("return")) return true;
    if (functions.size() == 1 && statement.has("nonlocal")) return true;
  }
  return false;
}

}  // namespace

std::string wrapped_if_needed(const std::string& program) {
  if (!needs_wrapping(program)) return program;
  std::string imports, body;
  for (std::string_view rest = program; !rest.empty();) {
    const Statement statement = take_statement(rest);
    const std::string_view text = trim(statement.text);
    // A function can hold neither of these.
    const bool stays_outside =
        text.starts_with("from ") && (contains(text, "*") || statement.has("__future__"));
    if (stays_outside) imports += cat(text, '\n');
    body += stays_outside ? cat('\t', statement.text.substr(0, statement.indent()), "pass\n")
                          : cat('\t', statement.text);
  }
  return cat(imports, "def _program():\n", body, "\n_program()\n");
}

std::string contest_program(const Problem& problem, const Candidate& code) {
  const bool is_program = code.language == "python" && problem.entry_point.empty();
  return is_program ? wrapped_if_needed(code.text) : code.text;
}

}  // namespace proctor
