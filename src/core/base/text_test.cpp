#include "core/base/text.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/units.h"

namespace proctor {
namespace {

RC_GTEST_PROP(Text, EveryCharacterSurvivesUtf8, ()) {
  const char32_t character = *rc::gen::resize(100, rc::gen::inRange(0, 0x110000));
  std::string encoded;
  append_character(encoded, character);
  std::string_view rest = encoded;
  RC_ASSERT(take_character(rest) == character);
  RC_ASSERT(rest.empty());
}

TEST(Text, PrintableEscapesWhatATerminalWouldObey) {
  EXPECT_EQ(printable("a\x1b[2J\r\xC2\x9B\n\té"), "a\\x1b[2J\\x0d\\x9b\n\té");
  EXPECT_EQ(printable("\xFF\xED\xA0\x80"), "\xEF\xBF\xBD\\ud800");
}

TEST(Text, ShortenCutsBetweenCharacters) {
  EXPECT_EQ(shorten("aéb", 2), "a…");
  EXPECT_EQ(shorten("aéb", 4), "aéb");
}

TEST(Text, ByteOrderMarksAreRemoved) {
  EXPECT_EQ(without_bom("\xEF\xBB\xBFx"), "x");
  EXPECT_EQ(without_bom(std::string("\xFF\xFEx\0\x3D\xD8\0\xDE", 8)), "x😀");
  EXPECT_EQ(without_bom(std::string("\xFE\xFF\0x", 4)), "x");
}

TEST(Units, SizesTakeAnyUsualSpelling) {
  for (const char* text : {"512M", "512mb", "512 MiB", "0.5G", "524288k", "536870912"}) {
    EXPECT_EQ(parse_bytes(text), 512_MiB) << text;
  }
  for (const char* text : {"", "M", "-1M", "0", "1X", "nan", "1e30G"}) {
    EXPECT_THROW(parse_bytes(text), InputError) << text;
  }
}

TEST(Paths, WithinMeansWholeComponents) {
  EXPECT_TRUE(is_within("/usr/lib/x", "/usr/lib"));
  EXPECT_TRUE(is_within("/usr", "/"));
  EXPECT_FALSE(is_within("/usr/lib64", "/usr/lib"));
}

}  // namespace
}  // namespace proctor
