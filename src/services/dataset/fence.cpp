#include "services/dataset/fence.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <compare>

#include "core/base/text.h"
#include "services/dataset/reply/blocks.h"
#include "services/dataset/reply/marks.h"
#include "services/dataset/reply/outline.h"

namespace proctor {
namespace {

using reply::Block;
using reply::Names;
using reply::Outline;

/// How likely a block is to be the answer. An earlier member outweighs all later ones.
struct Rank {
  bool in_no_other_language, has_body, defines_entry_point, not_marked_as_text, stands_alone,
      is_whole;
  bool is_code, marked_as_ours;
  auto operator<=>(const Rank&) const = default;
};

// Whether the block is more than a few calls, or tests.
bool is_whole(const Outline& block) {
  return (block.reads_input && block.prints) ||
         std::ranges::any_of(block.defined, [](const std::string& name) {
           return name != "main" && !lower(name).starts_with("test");
         });
}

// Whether the block counts on a definition that is `elsewhere`, as an example of use does.
bool borrows(const Outline& block, const Names& elsewhere) {
  const bool may_import = is_whole(block);
  return std::ranges::any_of(block.used, [&](const std::string& name) {
    // A draft may have defined what the final program takes from a library.
    const bool from_library =
        name == "input" ||
        (may_import && (block.imported.contains(name) || block.imported.contains("*")));
    return elsewhere.contains(name) && !block.defined.contains(name) &&
           !block.assigned.contains(name) && !from_library;
  });
}

// A signature that a reply repeats after its answer.
bool is_stub(std::string_view code, const Outline& block) {
  code = trim(code);
  return !block.returns && block.used.empty() && block.assigned.empty() &&
         (code.ends_with(':') || code.ends_with("...") || code.ends_with(" pass"));
}

bool is_indented(std::string_view code) {
  const std::size_t first = code.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && first > 0 && code[first - 1] != '\n';
}

// Whether an explanation only quotes lines of a program that the reply has given.
bool is_excerpt(std::string_view code, std::string_view program) {
  return trim(code).size() < trim(program).size() &&
         std::ranges::all_of(
             split(code, '\n'),
             [&](std::string_view line) {
               line = trim(line);
               return line == "..." || line.starts_with('#') || line.starts_with("//") ||
                      contains(program, line);
             });
}

enum class Languages { only_ours, any };

const Block& best_block(const std::vector<Block>& blocks, const Language& language,
                        const std::vector<std::string>& names, Languages allowed) {
  const Block* best = &blocks.front();
  if (blocks.size() == 1) return *best;
  Rank best_rank{};
  bool best_is_program = false;
  Names elsewhere(names.begin(), names.end());
  for (const Block& block : blocks) {
    if (best_is_program && is_excerpt(block.code, best->code)) continue;
    const Outline outline(block.code);
    const Language* tagged = language_tagged(block.tag);
    const bool is_body = is_indented(block.code) && outline.returns;
    const Rank rank{
        .in_no_other_language =
            allowed == Languages::any || tagged == nullptr || tagged->name == language.name,
        .has_body = !is_stub(block.code, outline),
        .defines_entry_point = std::ranges::any_of(
            names, [&](const std::string& name) { return outline.defined.contains(name); }),
        .not_marked_as_text = block.tag.empty() || tagged != nullptr,
        .stands_alone = is_body || !borrows(outline, elsewhere),
        .is_whole = is_body || is_whole(outline),
        .is_code = !outline.used.empty() || !outline.defined.empty() || outline.returns,
        .marked_as_ours = tagged != nullptr && tagged->name == language.name};
    if (rank >= best_rank) {
      best = &block;
      best_rank = rank;
      best_is_program = names.empty() && outline.reads_input && outline.prints;
    }
    elsewhere.insert(outline.defined.begin(), outline.defined.end());
  }
  return *best;
}

// Never empty: where nothing is fenced, the answer is one block.
std::vector<Block> blocks_of_answer(std::string_view text) {
  text = reply::before_end_of_text(reply::after_reasoning(text));
  const std::optional<std::string_view> answer = reply::tagged_answer(text);
  std::vector<Block> blocks = reply::fenced_blocks(answer.value_or(text));
  // Tags may hold only words on the code that precedes them.
  if (blocks.empty() && answer && Outline(*answer).defined.empty()) {
    blocks = reply::fenced_blocks(text);
  }
  if (blocks.empty()) blocks.push_back({"", std::string(answer.value_or(text))});
  return blocks;
}

bool is_plain_source(std::string_view text) {
  return std::ranges::none_of(
      std::array{"```", "~~~", "</", "<|", "<｜", "[/", "<eos>", "<end_of_turn>"},
      [&](std::string_view mark) { return contains(text, mark); });
}

}  // namespace

std::string code_in(std::string_view text, const Language& language,
                    const std::vector<std::string>& names) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (is_plain_source(text) && !trim(text).starts_with('<')) return std::string(text);
  const std::vector<Block> blocks = blocks_of_answer(text);
  return std::string(
      reply::before_end_token(best_block(blocks, language, names, Languages::only_ours).code));
}

const Language* language_in(std::string_view text) {
  if (is_plain_source(text)) return nullptr;
  const std::vector<Block> blocks = blocks_of_answer(text);
  return language_tagged(best_block(blocks, *languages().front(), {}, Languages::any).tag);
}

const Language* language_tagged(std::string_view tag) {
  // A version may follow the name: "python3", "c++17".
  const std::string name = lower(tag.substr(0, tag.find_last_not_of("0123456789.") + 1));
  for (const Language* language : languages()) {
    if (name == language->name || std::ranges::count(language->aliases, name) > 0) return language;
  }
  for (const Language* language : languages()) {
    if (std::ranges::count(language->extensions, '.' + name) > 0) return language;
  }
  return nullptr;
}

bool is_name_character(char character) {
  const auto byte = static_cast<unsigned char>(character);
  return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
}

}  // namespace proctor
