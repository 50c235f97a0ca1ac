#include "services/dataset/braced_source.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "core/base/text.h"
#include "services/dataset/fence.h"

namespace proctor {
namespace {

constexpr std::size_t npos = std::string_view::npos;

// The length of the comment or literal that `text` starts with, or 0.
std::size_t inert_length(std::string_view text) {
  const auto through = [&](std::string_view end, std::size_t from) {
    const std::size_t at = text.find(end, from);
    return at == npos ? text.size() : at + end.size();
  };
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return through("*/", 2);
  if (text.starts_with(R"(""")")) return through(R"(""")", 3);
  const char quote = text.front();
  if (quote == '`') return through("`", 1);
  if (quote != '"' && quote != '\'') return 0;
  // A quote that its line does not close is a lifetime, or in a regular expression.
  for (std::size_t at = 1; at < text.size() && text[at] != '\n'; at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == quote) return at + 1;
  }
  return 0;
}

/// The same length and lines, with comments and literals blanked.
std::string bare(std::string_view code) {
  std::string out(code);
  for (std::size_t at = 0; at < code.size();) {
    const std::size_t length = inert_length(code.substr(at));
    for (const std::size_t end = at + length; at < end; ++at)
      out[at] = code[at] == '\n' ? '\n' : ' ';
    if (length == 0) ++at;
  }
  return out;
}

std::ptrdiff_t open_braces(std::string_view bare_code) {
  return std::ranges::count(bare_code, '{') - std::ranges::count(bare_code, '}');
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0, end = 0; start < text.size(); start = ++end) {
    while (end < text.size() && is_name_character(text[end])) ++end;
    if (end > start) words.push_back(text.substr(start, end - start));
  }
  return words;
}

bool among(std::string_view word, std::string_view list) {
  return std::ranges::count(split(list, ' '), word) > 0;
}

// A declaration has a keyword or a type before the name, and no expression.
bool declares(std::string_view line, std::string_view name) {
  const std::string_view head = trim(line.substr(0, line.find_first_of("(=")));
  const std::vector<std::string_view> words = words_of(head);
  const auto named = std::ranges::find(words, name);
  if (named == words.end() || named == words.begin()) return false;
  if (among(named[-1], "const let var")) return contains(line, "=>") || contains(line, "function");
  if (std::any_of(words.begin(), named,
                  [](auto word) { return among(word, "function fn func fun"); })) {
    return true;
  }
  const std::string_view rest = trim(line.substr(named->end() - line.begin()));
  const std::vector<std::string_view> parameters =
      words_of(rest.substr(0, rest.find_first_of(",)")));
  return rest.starts_with('(') && parameters.size() != 1 && is_name_character(head.front()) &&
         head.find_first_of("+-/%!|?{") == npos && !contains(head, " * ") &&
         named->begin()[-1] != '.' && (contains(rest, "{") || !rest.ends_with(';')) &&
         !among(words.front(), "return if else while for match when switch case throw yield await");
}

/// Where the line starts that declares the function.
std::optional<std::size_t> declaration(std::string_view bare_code, std::string_view name) {
  for (std::size_t start = 0, end = 0; start < bare_code.size(); start = end + 1) {
    end = std::min(bare_code.find_first_of("\n{", start), bare_code.size() - 1);
    if (declares(bare_code.substr(start, end + 1 - start), name)) return start;
  }
  return std::nullopt;
}

bool is_import(std::string_view line) {
  constexpr std::array starts = {"import ", "#include", "using ", "use "};
  return !contains(line, "(") &&
         std::ranges::any_of(starts, [&](const char* start) { return line.starts_with(start); });
}

std::string_view last_line(std::string_view prompt) {
  prompt = trim_end(prompt);
  return prompt.substr(prompt.rfind('\n') + 1);
}

}  // namespace

std::string braced_source(const Problem& problem, const Candidate& code) {
  const std::string bare_code = bare(code.text);
  const std::optional<std::size_t> declared = declaration(bare_code, problem.entry_point);
  if (!declared && code.form == Candidate::Form::completion) {
    return problem.prompt + code.text;
  }
  const std::string_view before_function =
      std::string_view(problem.prompt)
          .substr(0, last_line(problem.prompt).data() - problem.prompt.data());
  const bool lacks_class =
      declared && open_braces(bare(before_function)) >
                      open_braces(std::string_view(bare_code).substr(0, *declared));
  if (lacks_class) {
    std::string members;
    for (const std::string_view line : split(code.text, '\n')) {
      if (!is_import(line)) members += cat(line, '\n');
    }
    return cat(imports_of(code.text), before_function, members, "}\n");
  }
  // A package line must stay first.
  if (trim(bare_code).starts_with("package ")) return code.text;
  if (trim(bare(before_function)).starts_with("package ")) return cat(before_function, code.text);
  std::string imports;
  const std::string given = imports_of(problem.prompt);
  for (const std::string_view line : split(given, '\n')) {
    if (!contains(code.text, line)) imports += cat(line, '\n');
  }
  return imports + code.text;
}

std::string closed_source(const Problem& problem, const Candidate& code) {
  std::string source = braced_source(problem, code);
  const std::ptrdiff_t open =
      std::min(open_braces(bare(source)), open_braces(bare(problem.prompt)));
  for (std::ptrdiff_t closed = 0; closed < open; ++closed) source += "\n}";
  return source;
}

std::string imports_of(std::string_view prompt) {
  std::string imports;
  for (const std::string_view line : split(prompt, '\n')) {
    if (is_import(line)) imports += cat(trim_end(line), '\n');
  }
  return imports;
}

std::string last_function(std::string_view prompt) {
  const std::string_view line = last_line(prompt);
  const std::vector<std::string_view> words = words_of(line.substr(0, line.find_first_of("(=")));
  return std::string(words.empty() ? "" : words.back());
}

std::string last_class(std::string_view prompt) {
  const std::string code = bare(prompt);
  const std::vector<std::string_view> words = words_of(code);
  const auto keyword = std::find(words.rbegin(), words.rend(), "class");
  return std::string(keyword == words.rend() || keyword == words.rbegin() ? "" : keyword[-1]);
}

}  // namespace proctor
