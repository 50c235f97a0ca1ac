#include "core/value/fields.h"

#include <gtest/gtest.h>

#include "core/base/error.h"
#include "core/value/json.h"

namespace proctor {
namespace {

using Leniency = FieldReader::Leniency;

TEST(FieldReader, IsOnlyAsLenientAsAsked) {
  const Value object = json::parse(R"({" Line ": "7", "tags": "a", "none": null})");
  EXPECT_FALSE(FieldReader(object).has("line"));
  EXPECT_FALSE(FieldReader(object).has("none"));
  EXPECT_THROW(FieldReader(object, Leniency::any_case).whole("line", 1, 9), InputError);
  EXPECT_THROW(FieldReader(object, Leniency::any_case).texts("tags"), InputError);
  EXPECT_EQ(FieldReader(object, Leniency::typed).whole("line", 1, 9), 7);
  EXPECT_EQ(FieldReader(object, Leniency::typed).texts("tags").size(), 1U);
}

TEST(FieldReader, NamesTheFieldButQuotesNoText) {
  try {
    FieldReader(json::parse(R"({"on": "secret"})"), Leniency::exact, "env").flag("on");
    FAIL();
  } catch (const InputError& error) {
    EXPECT_STREQ(error.what(), "'env.on' must be a boolean, not a string");
  }
}

}  // namespace
}  // namespace proctor
