#include "core/base/excerpt.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace proctor {
namespace {

std::string decode(const std::vector<std::string>& pieces) {
  TextDecoder decoder;
  std::string text;
  for (const std::string& piece : pieces) text += decoder.feed(piece);
  return text + decoder.finish();
}

TEST(TextDecoder, JoinsCutCharactersAndReplacesBadOnes) {
  EXPECT_EQ(decode({"a\xF0\x9F", "\x98", "\x80"}), "a😀");
  EXPECT_EQ(decode({"\xFFx\xC0\x80y\xED\xA0\x80z\xE2\x82"}), "�x��y���z�");
}

RC_GTEST_PROP(TextDecoder, DoesNotDependOnTheCuts, (const std::vector<std::string>& pieces)) {
  std::string whole;
  for (const std::string& piece : pieces) whole += piece;
  RC_ASSERT(decode(pieces) == decode({whole}));
  RC_ASSERT(decode({decode(pieces)}) == decode(pieces));
}

TEST(Excerpt, KeepsBothEndsByCharacters) {
  Excerpt excerpt(2, 3);
  excerpt.add("äöüab");
  EXPECT_FALSE(excerpt.truncated());
  excerpt.add("cdefghé");
  EXPECT_TRUE(excerpt.truncated());
  EXPECT_EQ(excerpt.text(), "äö\n[… 7 characters not shown …]\nghé");
}

}  // namespace
}  // namespace proctor
