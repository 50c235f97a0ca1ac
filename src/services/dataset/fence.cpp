#include "services/dataset/fence.h"

#include <algorithm>
#include <tuple>

#include "core/base/text.h"

namespace proctor {
namespace {

struct Fence {
  std::size_t start, end;  ///< Of its line in the text.
  std::size_t indent, width;
  std::string tag;
};

struct Block {
  std::string tag, code;
};

std::optional<Fence> as_fence(std::string_view line, std::size_t start) {
  const std::string_view marks = trim(line);
  if (!marks.starts_with("```") && !marks.starts_with("~~~")) return std::nullopt;
  const std::size_t width = std::min(marks.find_first_not_of(marks.front()), marks.size());
  const std::string_view info = trim(marks.substr(width));
  if (contains(info, "`")) return std::nullopt;
  return Fence{start, start + line.size() + 1, line.find(marks.front()), width,
               lower(info.substr(0, info.find_first_of(" \t:")))};
}

// Follows a line of code, to tell whether the next starts inside a string or comment of several
// lines. `closer` is the text that ends the one that is open.
void follow_strings(std::string_view line, bool python, std::string_view& closer) {
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::string_view rest = line.substr(at);
    if (rest.front() == '\\') {
      ++at;
    } else if (!closer.empty()) {
      if (!rest.starts_with(closer)) continue;
      at += std::exchange(closer, {}).size() - 1;
    } else if (rest.starts_with(python ? "#" : "//")) {
      break;
    } else if (!python && rest.starts_with("/*")) {
      closer = "*/";
    } else if (rest.front() == '"' || rest.front() == '\'') {
      closer = rest.substr(0, rest.starts_with("\"\"\"") || rest.starts_with("'''") ? 3 : 1);
      at += closer.size() - 1;
    }
  }
  if (closer.size() == 1) closer = {};
}

std::vector<Fence> find_fences(std::string_view text, bool python) {
  std::vector<Fence> outside_strings, all;
  std::string_view closer;
  for (const std::string_view line : split(text, '\n')) {
    const auto fence = as_fence(line, static_cast<std::size_t>(line.data() - text.data()));
    if (fence) all.push_back(*fence);
    if (fence && closer.empty()) {
      outside_strings.push_back(*fence);
    } else {
      follow_strings(line, python, closer);
    }
  }
  // A string that never ends was prose.
  return closer.empty() ? outside_strings : all;
}

std::string unindented(std::string_view code, std::size_t indent) {
  const std::vector<std::string_view> lines = split(code, '\n');
  std::string out;
  for (const std::string_view line : lines) {
    out += line.substr(std::min({indent, line.size(), line.find_first_not_of(" \t")}));
    if (&line != &lines.back()) out += '\n';
  }
  return out;
}

std::vector<Block> find_blocks(std::string_view text, const std::vector<Fence>& fences) {
  std::vector<Block> blocks;
  for (auto open = fences.begin(); open != fences.end();) {
    const auto close = std::find_if(open + 1, fences.end(), [&](const Fence& fence) {
      return fence.tag.empty() && fence.width >= open->width;
    });
    const std::size_t start = std::min(open->end, text.size());
    const std::size_t end = close == fences.end() ? text.size() : close->start;
    blocks.push_back({open->tag, unindented(text.substr(start, end - start), open->indent)});
    open = close == fences.end() ? close : close + 1;
  }
  return blocks;
}

bool defines(std::string_view code, std::string_view name, bool at_top) {
  for (const std::string_view line : split(code, '\n')) {
    for (const char* keyword : {"def ", "async def ", "class "}) {
      const std::string start = cat(keyword, name);
      const std::string_view text = at_top ? line : trim(line);
      if (text.size() > start.size() && text.starts_with(start) &&
          !is_name_character(text[start.size()])) {
        return true;
      }
    }
  }
  return false;
}

bool is_marked_as(const std::string& tag, const Language& language) {
  return tag.starts_with(language.name) ||
         std::ranges::find(language.extensions, '.' + tag) != language.extensions.end();
}

enum class Among { longest, last };

std::optional<std::string> best_block(std::string_view text, const Language& language,
                                      const std::vector<std::string>& names, Among equals) {
  if (!contains(text, "```") && !contains(text, "~~~")) return std::nullopt;
  // The drafts in a model's reasoning are not its answer.
  const std::size_t thought = text.rfind("</think>");
  if (thought != std::string_view::npos && contains(text.substr(thought), "```")) {
    text.remove_prefix(thought);
  }
  const std::vector<Fence> fences = find_fences(text, language.name == "python");
  if (fences.empty()) return std::nullopt;

  std::vector<Block> blocks = find_blocks(text, fences);
  // Where the prompt opened the fence, the answer starts inside it.
  const std::string_view before = text.substr(0, fences.front().start);
  if (fences.size() % 2 == 1 && fences.front().tag.empty() && !trim(before).empty() &&
      !trim(before).ends_with(':')) {
    blocks = find_blocks(text, {fences.begin() + 1, fences.end()});
    blocks.insert(blocks.begin(), {std::string(language.name), std::string(before)});
  }

  const auto rank = [&](const Block& block) {
    const bool has_name = std::ranges::any_of(
        names, [&](const std::string& name) { return defines(block.code, name, false); });
    return std::tuple(has_name, is_marked_as(block.tag, language), block.tag.empty(),
                      has_name || equals == Among::last ? 0 : block.code.size());
  };
  return std::ranges::max_element(blocks.rbegin(), blocks.rend(), {}, rank)->code;
}

}  // namespace

std::optional<std::string> fenced_code(std::string_view text, const Language& language,
                                       const std::vector<std::string>& names) {
  return best_block(text, language, names, Among::longest);
}

std::string code_in_reply(std::string_view reply, const Language& language,
                          const std::vector<std::string>& names) {
  constexpr std::string_view closing = "</think>";
  if (const std::size_t end = reply.rfind(closing); end != std::string_view::npos) {
    reply.remove_prefix(end + closing.size());
  } else if (trim(reply).starts_with("<think>")) {
    return "";  // It was cut off before it answered.
  }
  return best_block(reply, language, names, Among::last).value_or(std::string(reply));
}

bool defines_at_top(std::string_view code, std::string_view name) {
  return defines(code, name, true);
}

bool is_name_character(char character) {
  const auto byte = static_cast<unsigned char>(character);
  return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
}

}  // namespace proctor
