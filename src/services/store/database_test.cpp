#include "services/store/database.h"

#include <gtest/gtest.h>

#include <filesystem>

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/files.h"

namespace proctor::store {
namespace {

class DatabaseTest : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder); }

  const std::string folder = data_folder(testing::TempDir() + random_token());
  const std::string path = database_path(folder);
};

TEST_F(DatabaseTest, ValuesComeBackAsTheyWent) {
  const std::string text("a\0'b", 4);
  const Row row =
      Database(path).run("SELECT ?, ?, ?, ?", {INT64_MIN, text, Value::bytes(""), nullptr}).at(0);
  EXPECT_EQ(row.at(0).integer(), INT64_MIN);
  EXPECT_EQ(row.at(1).text(), text);
  EXPECT_EQ(row.at(2).kind(), Value::Kind::bytes);
  EXPECT_TRUE(row.at(3).is_null());
}

TEST_F(DatabaseTest, ATransactionThatThrowsLeavesNothing) {
  Database database(path);
  const auto insert = [&](const char* id) {
    database.run("INSERT INTO runs VALUES (?, '', '', '')", {id});
  };
  insert("kept");
  const auto work = [&] {
    insert("lost");
    insert("kept");
  };
  EXPECT_THROW(database.transaction(work), JudgeError);
  EXPECT_EQ(Database(path).run("SELECT id FROM runs").size(), 1U);
}

TEST_F(DatabaseTest, AForeignFileIsRefusedAndLeftAlone) {
  Database(path).run("PRAGMA application_id = 1");
  EXPECT_THROW(Database{path}, InputError);
  const std::string text(1000, 'x');
  write_file(path, text);
  EXPECT_THROW(Database{path}, InputError);
  EXPECT_EQ(try_read_file(path), text);
}

}  // namespace
}  // namespace proctor::store
