#include "core/language/python/python.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/language/python/interpreter.h"
#include "core/value/repr.h"

namespace proctor {
namespace {

constexpr std::array<std::string_view, 32> reserved_words = {
    "and",    "as",   "assert", "async",  "await",  "break",   "class",    "continue",
    "def",    "del",  "elif",   "else",   "except", "finally", "for",      "from",
    "global", "if",   "import", "in",     "is",     "lambda",  "nonlocal", "not",
    "or",     "pass", "raise",  "return", "try",    "while",   "with",     "yield"};

bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// "personA" gives "person_a", and "parseHTMLTag" gives "parse_html_tag".
std::string snake_case(std::string_view name) {
  std::string out;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char before = at > 0 ? name[at - 1] : '_';
    const bool ends_acronym = is_upper(before) && at + 1 < name.size() && is_lower(name[at + 1]);
    if (is_upper(name[at]) && (is_lower(before) || is_digit(before) || ends_acronym)) out += '_';
    out += name[at] == '-' || name[at] == ' ' ? '_' : name[at];
  }
  out = lower(out);
  return std::ranges::count(reserved_words, out) > 0 ? out + '_' : out;
}

std::string declare(const Signature& signature) {
  std::vector<std::string> parameters;
  // Arguments go by keyword, so the optional ones may come last, as Python demands.
  for (const bool optional : {false, true}) {
    for (const Signature::Parameter& parameter : signature.parameters) {
      if (parameter.optional != optional) continue;
      parameters.push_back(snake_case(parameter.name) + (optional ? "=None" : ""));
    }
  }
  return cat("def ", snake_case(signature.name), '(', join(parameters, ", "), "): ...");
}

std::vector<Recipe> recipes(Bytes /*memory*/) {
  return {{.language = "python", .source = "main.py"},
          {.language = "pytest",
           .source = "test_main.py",
           .probe = {"python3", "-c", "import pytest"},
           .run = {"python3", "-m", "pytest", "-p", "no:cacheprovider", "test_main.py"}}};
}

bool is_test_file(std::string_view path) {
  const std::string name = base_name(path);
  return name.ends_with("_test.py") || (name.starts_with("test") && name.ends_with(".py"));
}

std::string show(const Value& value) { return repr(value); }

}  // namespace

const Language& python() {
  static const Language language{.name = "python",
                                 .extensions = {".py"},
                                 .solution_file = "solution.py",
                                 .find_toolchain = find_python,
                                 .declare = declare,
                                 .spell = snake_case,
                                 .keyword_arguments = true,
                                 .booleans_are_numbers = true,
                                 .seals_test_programs = true,
                                 .runners = {"pytest", "unittest"},
                                 .title = "Python",
                                 .starter = {.comment = "#"},
                                 .recipes = recipes,
                                 .is_test_file = is_test_file,
                                 .example_mark = ">>> ",
                                 .show = show};
  return language;
}

}  // namespace proctor
