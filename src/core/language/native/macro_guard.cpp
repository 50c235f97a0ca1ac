#include "core/language/native/macro_guard.h"

#include <algorithm>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/language/native/tokens.h"

namespace proctor::native {
namespace {

// A backslash may split any word over two lines, and a lone CR ends one.
std::string with_lines_joined(std::string_view text) {
  std::string joined;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t next = text[at] == '\\' ? text.find_first_not_of(" \t\f\v", at + 1) : at;
    if (next != at && next < text.size() && (text[next] == '\n' || text[next] == '\r')) {
      at = text.substr(next, 2) == "\r\n" ? next + 1 : next;
    } else {
      joined += text[at] == '\r' ? '\n' : text[at];
    }
  }
  return joined;
}

bool has_small_letter(std::string_view name) {
  return std::ranges::any_of(name, [](char letter) { return letter >= 'a' && letter <= 'z'; });
}

}  // namespace

MacroGuard::MacroGuard(const std::vector<File>& solution, const std::vector<File>& tests)
    : macros_{"main"}, named_by_tests_{"main"}, tag_("proctor_" + random_token()) {
  bool works_the_stack = false;
  for (const File& file : solution) {
    const std::string text = with_lines_joined(file.content);
    const Tokens tokens(text, Syntax::c);
    for (const std::string_view directive : {"define", "undef"}) {
      for (const std::size_t at : tokens.find({directive, ""})) {
        // "%:" is another spelling of "#".
        const bool follows_hash = tokens[at - 1].text == "#" || tokens[at - 1].text == ":";
        if (follows_hash) macros_.emplace(tokens[at + 1].text);
      }
    }
    works_the_stack = works_the_stack || contains(text, "push_macro");
  }
  for (const File& file : tests) {
    const Tokens tokens(file.content, Syntax::c);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const std::string word(tokens[at].text);
      if (macros_.contains(word)) named_by_tests_.insert(word);
    }
  }
  is_defeated_ = works_the_stack && named_by_tests_.size() > 1;
}

std::string MacroGuard::include(std::string_view name, bool last) {
  std::string before;
  std::string after;
  for (const std::string& macro : macros_) {
    const std::string push = cat("#pragma push_macro(\"", macro, "\")\n");
    const std::string pop = cat("#pragma pop_macro(\"", macro, "\")\n");
    if (has_small_letter(macro) && (last || named_by_tests_.contains(macro))) {
      before += push;
      after += pop;
    } else {
      const std::string was_defined = cat(tag_, '_', ++count_);
      before += cat("#ifdef ", macro, "\n#define ", was_defined, '\n', push, "#endif\n");
      after += cat("#ifdef ", was_defined, '\n', pop, "#endif\n");
    }
  }
  // A solution often has a main of its own. The assertion ends a declaration that it left open.
  return cat(before, "#ifndef main\n#define main ", tag_, "_main", ++count_,
             "\n#endif\n#include \"", name, "\"\n", after, "static_assert(1, \"\");\n");
}

}  // namespace proctor::native
