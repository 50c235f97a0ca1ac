#include "services/dataset/packed.h"

#include <gtest/gtest.h>

#include "core/value/value.h"

namespace proctor {
namespace {

using namespace std::string_view_literals;

TEST(Packed, APickleGivesItsOneString) {
  EXPECT_EQ(pickled_text("\x80\x02X\x02\0\0\0hiq\0."sv), "hi");
  EXPECT_EQ(pickled_text("\x80\x04\x95\x06\0\0\0\0\0\0\0\x8c\x02hi\x94."sv), "hi");
}

TEST(Packed, AnyOtherPickleIsRefused) {
  for (const std::string_view pickle :
       {""sv, "."sv, "\x8c\x02hi"sv, "\x8c\x01x\x8c\x01y."sv, "\x8c\x01x\x93."sv,
        "\x8d\xff\xff\xff\xff\xff\xff\xff\xffx."sv}) {
    EXPECT_THROW(pickled_text(pickle), ValueError);
  }
}

TEST(Packed, UnpackingIsBounded) {
  const std::string_view brackets = "eJyLjh4Fo2AUjIJRMApGwVAHACedxw8=";  // 2,000 of them.
  EXPECT_EQ(unpack_text(brackets, 2_KiB), std::string(2000, '['));
  EXPECT_THROW(unpack_text(brackets, 1_KiB), ValueError);
  EXPECT_THROW(unpack_text(brackets.substr(0, 16), 2_KiB), ValueError);
}

}  // namespace
}  // namespace proctor
