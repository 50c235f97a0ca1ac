#include "services/dataset/records.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor {
namespace {

std::vector<std::pair<std::size_t, std::string>> read(const std::string& content) {
  std::vector<std::pair<std::size_t, std::string>> found;
  read_records(make_sealed_file(content), "file", {1_MiB}, [&](const FileRow& record) {
    found.emplace_back(record.line, record.fields["a"].text());
  });
  return found;
}

TEST(Records, EveryLayoutGivesTheSameObjectsWithTheirLines) {
  EXPECT_TRUE(rc::check([] {
    const auto marks =
        rc::gen::container<std::string>(rc::gen::elementOf(std::string("{}[],\"\\a")));
    const auto texts = *rc::gen::container<std::vector<std::string>>(marks);
    // Moves the records across the boundary between two reads.
    const std::string padding(65536 - *rc::gen::inRange<std::size_t>(0, 200), ' ');
    std::vector<std::pair<std::size_t, std::string>> wanted;
    std::vector<std::string> flat, indented;
    for (const std::string& text : texts) {
      wanted.emplace_back(2 * wanted.size() + 1, text);
      flat.push_back(cat("{\"a\": ", json::write(text), '}'));
      indented.push_back(cat("{\n\"a\": ", json::write(text), '}'));
    }
    RC_ASSERT(read(padding + join(flat, "\r\n\r\n")) == wanted);
    RC_ASSERT(read(padding + join(indented, "\n")) == wanted);
    RC_ASSERT(read(cat(padding, '[', join(indented, ",\n"), ']')) == wanted);
  }));
}

TEST(Records, ARecordPastTheLimitIsRefused) {
  EXPECT_THROW(read(cat("{\"a\": \"", std::string(2 << 20, 'x'), "\"}")), InputError);
}

}  // namespace
}  // namespace proctor
