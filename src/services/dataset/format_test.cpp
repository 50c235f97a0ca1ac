#include "services/dataset/format.h"

#include <gtest/gtest.h>

#include "core/base/text.h"
#include "core/value/json.h"
#include "services/dataset/python_literal.h"

namespace proctor {
namespace {

Problem problem_in(std::string_view row, std::string_view format = "") {
  return read_problem(json::parse(row), format_named(format));
}

std::string refusal(std::string_view row, std::string_view format = "") {
  try {
    problem_in(row, format);
  } catch (const InputError& error) {
    return error.what();
  }
  return "it was read";
}

TEST(Format, AFieldThatBearsOnTheVerdictIsNeverIgnored) {
  const std::string streams = R"("inputs": ["1"], "outputs": ["1"])";
  const std::string cases = R"([{"input": "1", "output": "1"}])";
  for (const auto& [row, cause] : std::vector<std::pair<std::string, std::string>>{
           {cat('{', streams, R"j(, "checker": "print(1)"})j"), "'checker'"},
           {cat(R"({"input_output": {)", streams, R"(, "tolerance": 0.1}})"), "'tolerance'"},
           {cat('{', streams, R"(, "assert_case": ["assert f"]})"), "both 'assert_case'"},
           {R"({"outputs": ["1"], "assert_case": ["assert f"]})", "'outputs'"},
           {cat('{', streams, R"(, "functional": "assert f"})"), "more than one"},
           {R"([{"input": "1", "output": "1", "testtype": "functional"}])", "'func_name'"},
           {R"([{"input": "1", "output": "1", "type": "sql"}])", "unknown type 'sql'"},
           {R"([{"input": "1", "output": "1", "any_order": true}])", "'any_order'"},
           {R"([{"input": "1", "output": "1", "fn_name": "f", "type": "stdin"}])", "'f', but"},
           {R"([{"input": [1], "output": 1, "fn_name": "f"},
                {"input": [1], "output": 1, "fn_name": "g"}])",
            "both 'f' and 'g'"},
           {R"([{"input": "1"}])", "lacks"},
           {R"([{"input": [], "output": 1, "fn_name": "two words"}])", "not a name"},
           {cat(R"({"interaction_format": "Ask.", "official_tests": )", cases, '}'), "interactive"},
           {cat(R"({"input_mode": "file", "official_tests": )", cases, '}'), "named files"},
           {R"({"public_tests": {"input": ["1", "2"], "output": ["1"]}})", "differ in length"},
           {R"({"language": "cobol", "prompt": "", "tests": "x", "stop_tokens": []})", "cobol"},
           {R"({"starter_files": {"../a.py": ""}, "test_files": {}})", "no path inside"}}) {
    EXPECT_PRED2(contains, refusal(row), cause) << row;
  }
}

TEST(Format, AnUnknownRowGetsItsFieldsAndTheNearestFormat) {
  const std::string message = refusal(R"({"problem_id": 1, "question": "?", "in_out": {}})");
  EXPECT_PRED2(contains, message, "it has 'problem_id', 'question', 'in_out'");
  EXPECT_PRED2(contains, message, "nearest is apps");
}

TEST(Format, AChosenFormatIsTheOnlyOneTried) {
  constexpr std::string_view row =
      R"j({"prompt": "def f():\n", "entry_point": "f", "canonical_solution": "  pass",
          "test": "f()", "base_input": [[]]})j";
  EXPECT_EQ(problem_in(row).format->name, "evalplus");
  EXPECT_EQ(problem_in(row, "Human-Eval").format->name, "humaneval");
  EXPECT_PRED2(contains, refusal(row, "TACO"), "no row of apps");
  EXPECT_PRED2(contains, refusal(R"([{"input": "", "output": ""}])", "mbpp"), "no row of mbpp");
  EXPECT_PRED2(contains, refusal(row, "codex"), "the formats are acecode, apps");
}

TEST(Format, LimitsAreReadInEachDataSetsWords) {
  const auto limits = [](std::string_view fields) {
    const Problem problem = problem_in(cat(R"({"inputs": [""], "outputs": [""], )", fields, '}'));
    return std::pair(problem.time_limit.value_or(Seconds()).count(),
                     problem.memory_limit.value_or(Bytes()).count);
  };
  const auto usual = std::pair(2.5, (256_MiB).count);
  EXPECT_EQ(limits(R"("time_limit": 2.5, "memory_limit": 256.0)"), usual);
  EXPECT_EQ(limits(R"("time_limit": "1 - 2.5 seconds", "memory_limit": "256.0 megabytes")"), usual);
  EXPECT_EQ(
      limits(R"("time_limit": {"seconds": 2, "nanos": 5e8}, "memory_limit_bytes": 268435456)"),
      usual);
  EXPECT_EQ(limits(R"("problem": "Add up.\nTime Limit: 2500 ms\nMemory Limit: 256 MB\n")"), usual);
  EXPECT_EQ(
      limits(
          R"("problem": "Add up.\nTime Limit: {'seconds': 2, 'nanos': 500000000}\nMemory Limit: 268435456 Bytes")"),
      usual);
  EXPECT_EQ(limits(R"("time_limit": 2000, "memory_limit": "50000 bytes")"), std::pair(0.0, 0UL));
}

TEST(Format, CodeforcesExamplesComeFirstAndArePublic) {
  const Problem problem = problem_in(R"({"examples": [{"input": "2", "output": "4"}],
      "official_tests": [{"input": "1\r\n", "output": "2"}, {"input": "2\r\n", "output": "4"}]})");
  EXPECT_EQ(problem.public_cases, 1);
  EXPECT_EQ(std::get<IoTests>(problem.tests).cases.at(0).input, "2\n");
}

TEST(Format, APythonLiteralIsReadAsItsJsonWouldBe) {
  const Value value = parse_json_or_literal(
      R"({'a': ['it\'s "x"\n', "None's", '\xe9\U0001f600\\'], 'b': (None, True, (1,))})", "it");
  EXPECT_EQ(json::write(value),
            json::write(json::parse(
                R"({"a": ["it's \"x\"\n", "None's", "é😀\\"], "b": [null, true, [1]]})")));
  for (const auto* text : {"{'a': open('x')}", "{'a': 'b", "['\\", "{1, 2}"}) {
    EXPECT_THROW(parse_json_or_literal(text, "it"), InputError) << text;
  }
}

}  // namespace
}  // namespace proctor
