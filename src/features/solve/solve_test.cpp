#include <gtest/gtest.h>

#include "core/base/text.h"
#include "features/solve/folder.h"
#include "features/solve/slugs.h"
#include "features/solve/withholding.h"

namespace proctor::solve {
namespace {

TEST(Withholding, LeavesAnExampleOfEachFunctionAndOfItsErrors) {
  Exercise exercise;
  for (int at = 0; at < 20; ++at) {
    const Value expected = at == 7 ? Value(Value::Map{{"error", "no"}}) : Value(at);
    exercise.cases.push_back({cat(at), at == 3 ? "rare" : "usual", Value::Map{}, expected});
  }
  EXPECT_EQ(choose_withheld(exercise, 0).size(), 0);
  EXPECT_EQ(choose_withheld(exercise, 0.001).size(), 1);
  EXPECT_EQ(choose_withheld(exercise, 0.3).size(), 6);
  const Withheld most = choose_withheld(exercise, 0.99);
  EXPECT_EQ(most.size(), 17);
  EXPECT_FALSE(most.contains(3) || most.contains(7));
  EXPECT_EQ(parse_exercise(visible_cases_text(exercise, most), "").cases.size(), 3);
}

TEST(Folder, NamingTheRunnerIsNotRunningIt) {
  for (const char* command :
       {"./run_tests.py", "cd a && python3 -u run_tests.py 2>&1 | tail", "python -m run_tests",
        "A=1 timeout 60 /usr/bin/python3.11 '/workspace/exercise/run_tests.py'>log",
        "cat > a <<E\nx\nE\nbash -c \"python3 run_tests.py\""}) {
    EXPECT_TRUE(runs_tests(command)) << command;
  }
  for (const char* command : {"cat run_tests.py", "echo python3 run_tests.py", "# ./run_tests.py",
                              "python3 run_tests.py --signatures", "python3 x.py run_tests.py"}) {
    EXPECT_FALSE(runs_tests(command)) << command;
  }
}

TEST(Slugs, AreReadFromListings) {
  const std::vector<std::string> two{"leap", "two-fer"};
  EXPECT_EQ(slugs_in_listing(R"(<a href="../"></a><a href="leap/"></a><a href="two-fer/">)"), two);
  EXPECT_EQ(slugs_in_listing(R"([{"name": "leap", "type": "dir"}, {"name":"two-fer"}])"), two);
}

TEST(Slugs, GitHubPagesLeadToRawFilesAndListings) {
  EXPECT_EQ(raw_files_url("https://github.com/a/b.git"),
            "https://raw.githubusercontent.com/a/b/HEAD");
  EXPECT_EQ(listing_url(raw_files_url("https://github.com/a/b/tree/main/exercises")),
            "https://api.github.com/repos/a/b/contents/exercises?ref=main");
}

}  // namespace
}  // namespace proctor::solve
