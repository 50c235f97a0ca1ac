#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace proctor::reply {

struct Block {
  std::string tag;  ///< In lower case; empty where the fence has none.
  std::string code;
};

/// The fenced blocks of Markdown as models write it: a fence may open at the end of a line of
/// prose, close on a line of code, stay open at the end, or have been opened by the prompt.
std::vector<Block> fenced_blocks(std::string_view text);

}  // namespace proctor::reply
