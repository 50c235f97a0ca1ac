#include "services/dataset/reply/mask.h"

#include <algorithm>
#include <cctype>
#include <optional>

#include "core/base/text.h"
#include "services/dataset/fence.h"

namespace proctor::reply {
namespace {

constexpr std::size_t npos = std::string_view::npos;

class Masker {
 public:
  /// `spans_lines` is whether triple quotes and block comments count.
  Masker(std::string_view text, bool spans_lines)
      : text_(text), mask_(text), spans_lines_(spans_lines) {}

  /// Nothing if a string or comment of several lines never ends.
  std::optional<std::string> run() && {
    for (std::size_t at = 0; at < text_.size();) {
      at = step(at);
      if (at == npos) return std::nullopt;
    }
    return std::move(mask_);
  }

 private:
  std::size_t step(std::size_t at) {
    const std::string_view rest = text_.substr(at);
    const bool after_blank =
        at == 0 || std::isspace(static_cast<unsigned char>(text_[at - 1])) != 0;
    switch (rest.front()) {
      case '\\':
        return at + 2;
      case '#':
        return after_blank ? line_comment(at) : at + 1;
      case '/':
        if (after_blank && rest.starts_with("//")) return line_comment(at);
        if (after_blank && spans_lines_ && rest.starts_with("/*")) return long_span(at, "*/");
        return at + 1;
      case '`':
        if (!rest.starts_with("``")) return short_string(at);
        return std::min(text_.find_first_not_of('`', at), text_.size());
      case '\'':
      case '"':
        if (rest.starts_with(R"(""")") || rest.starts_with("'''")) {
          return spans_lines_ ? long_span(at, rest.substr(0, 3)) : at + 3;
        }
        return is_apostrophe(at) ? at + 1 : short_string(at);
      default:
        return at + 1;
    }
  }

  // A quote that follows a word opens a string only if the word is a prefix, as in f'…' or rb'…'.
  bool is_apostrophe(std::size_t at) const {
    std::size_t start = at;
    while (start > 0 && at - start < 3 && is_name_character(text_[start - 1])) --start;
    const std::string_view word = text_.substr(start, at - start);
    return text_[at] == '\'' && (word.size() > 2 || word.find_first_not_of("bfruBFRU") != npos);
  }

  std::size_t short_string(std::size_t start) {
    for (std::size_t at = start + 1; at < text_.size() && text_[at] != '\n'; ++at) {
      if (text_[at] == text_[start]) {
        return text_.substr(at).starts_with("```") ? start + 1 : blank(start, at + 1);
      }
      if (text_[at] == '\\') ++at;
    }
    return start + 1;
  }

  std::size_t long_span(std::size_t start, std::string_view closer) {
    for (std::size_t at = start + closer.size(); at < text_.size(); ++at) {
      if (text_.substr(at).starts_with(closer)) return blank(start, at + closer.size());
      if (text_[at] == '\\' && closer != "*/") ++at;
    }
    return npos;
  }

  // A fence may close on a line of code that ends in a comment.
  std::size_t line_comment(std::size_t start) {
    const std::size_t end = std::min(text_.find('\n', start), text_.size());
    const std::size_t line = start == 0 ? 0 : text_.rfind('\n', start - 1) + 1;
    const std::string_view comment = trim_end(text_.substr(start, end - start));
    const bool closes = !trim(text_.substr(line, start - line)).empty() &&
                        comment.ends_with("```") && comment.find('`') + 3 == comment.size();
    blank(start, start + comment.size() - (closes ? 3 : 0));
    return end;
  }

  // Not with spaces: a line that holds only a string is not an empty one.
  std::size_t blank(std::size_t start, std::size_t end) {
    for (std::size_t at = start; at < end; ++at) {
      if (mask_[at] != '\n') mask_[at] = '"';
    }
    return end;
  }

  std::string_view text_;
  std::string mask_;
  bool spans_lines_;
};

}  // namespace

std::string masked(std::string_view text) {
  // What is never closed was prose, or was cut off.
  if (std::optional<std::string> mask = Masker(text, true).run()) return std::move(*mask);
  return Masker(text, false).run().value();
}

}  // namespace proctor::reply
