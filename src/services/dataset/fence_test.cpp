#include "services/dataset/fence.h"

#include <gtest/gtest.h>

#include "core/base/text.h"

namespace proctor {
namespace {

const std::string right = "def add(a, b):\n    return a + b";
const std::string draft = "def add(a, b):\n    return a - b  # A longer draft, and a wrong one.";
const std::string program = "print(sum(map(int, input().split())))";

std::string fenced(std::string_view code, std::string_view tag = "python") {
  return cat("```", tag, '\n', code, "\n```\n");
}

std::string taken(std::string_view text, const std::vector<std::string>& names = {},
                  std::string_view language = "python") {
  return std::string(trim(code_in(text, language_named(language), names)));
}

TEST(CodeIn, FindsTheFunctionWithAndWithoutItsName) {
  for (const std::string& text : {
           right,
           right + "<|im_end|>\nnoise",
           "\xEF\xBB\xBF" + fenced(right),
           cat("```python\n", right, "```"),
           cat("```python\n", right, "\n```<|im_end|>"),
           cat("```python\n", right, "\n``` That's it, isn't it?"),
           cat("```python\n", right, "</s>"),
           cat("Here's how: ```Python3\n", right, "\n```"),
           cat("It's \"easy\": ```\n", right, "\n```"),
           cat("Use \"\"\" for docs, and ``` for code.\n", fenced(right)),
           cat("> ```python\n> def add(a, b):\n>     return a + b\n>\n> ```\n"),
           cat("Like so\n\n>> ```\n>> def add(a, b):\n>>     return a + b\n>> ```"),
           fenced(right) + "Its signature is\n" + fenced("def add(a, b):"),
           fenced(right) + fenced("def add(a: int, b: int) -> int: ..."),
           cat("~~~py\n", right, "\n~~~"),
           cat("```python\n", fenced(right)),
           cat(right, "\n```\nUse it so:\n", fenced("print(add(1, 2))")),
           cat("Here it is.\n```\n", right),
           cat("<think>It's\n", fenced(draft), "wrong.</think>It's\n", fenced(right, "")),
           cat("the prompt opened it\n", fenced(draft), "</think>\n", right),
           cat("<THINK>x</THINK><answer>```python\n", right, "\n```</answer>"),
           cat("<reasoning>x</reasoning>\n<answer> ", right, " </answer>"),
           cat(fenced(draft), "<answer>\n", right, "\n</answer>"),
           cat("<answer>", fenced(right), "</answer>", fenced(draft)),
           cat(fenced(right), "<answer>See above.</answer>"),
           cat(fenced(draft), "No:\n", fenced(right)),
           cat(fenced(right), fenced("result = add(1, 2)\nprint(result)"), fenced("3", "")),
           cat(fenced(right, ""), fenced("from solution import add\nprint(add(1, 2))")),
           cat(fenced(right), fenced("def test_add():\n    assert add(1, 2) == 3")),
           cat(fenced(right), fenced("def main():\n    print(add(int(input()), 2))")),
           cat(fenced(right), fenced(">>> add(1, 2)\n3"), fenced("pip install x", "bash")),
           cat(fenced(right), "The key is\n", fenced("return a + b")),
           cat(fenced(right), fenced("int add(int a, int b) { return a + b; }", "java")),
       }) {
    EXPECT_EQ(taken(text), right) << text;
    EXPECT_EQ(taken(text, {"add"}), right) << text;
  }
}

TEST(CodeIn, FindsTheProgramAmongItsExamples) {
  for (const std::string& text : {
           cat(fenced(program, ""), "Input:\n", fenced("1 2", ""), "Output:\n", fenced("3", "")),
           cat(fenced(program), "where\n", fenced("total = sum(numbers)")),
           cat(fenced("def input(): return '1'\nprint(input())"), "Rather:\n", fenced(program)),
           cat("```python ", program, "```"),
       }) {
    EXPECT_EQ(taken(text), program) << text;
  }
  EXPECT_EQ(taken(fenced(program) + "It reads with\n" + fenced("a, b = input().split()")), program);
}

TEST(CodeIn, NeverTakesCodeFromTheReasoning) {
  EXPECT_EQ(taken(cat("<think>", fenced(right), "</think>I give up.")), "I give up.");
  EXPECT_EQ(taken(cat("<think>\n", fenced(right), "and then")), "");
  EXPECT_EQ(taken(cat("<think>the # of ''' is odd\n", fenced(right), "a # b</think>")), "");
}

TEST(CodeIn, LeavesMarksInStringsAndCommentsAlone) {
  for (const std::string source : {
           "def f(s):\n    return s.split('</think>')[-1].strip(\"```\")",
           "def f(s):\n    \"\"\"\n```python\nf(1)\n```\n</think>\n    \"\"\"\n    return "
           "f'<|im_end|>'",
           "# ```python\n# f(1)\n# ```\nf = len  # <answer>x</answer>",
           "/** <code>a</code>\n```\n*/\nList<Answer> f(Set<Code> a) { return g(\"</s>\"); }",
       }) {
    EXPECT_EQ(taken(source), source);
    EXPECT_EQ(taken("<think>x</think>\n" + fenced(source)), source);
  }
}

TEST(CodeIn, KeepsTheIndentOfABodyAndDropsThatOfAList) {
  const Language& python = language_named("python");
  EXPECT_EQ(code_in(fenced("    return f(x)") + fenced("f(2)"), python, {"f"}),
            "    return f(x)\n");
  EXPECT_EQ(code_in("1. ```py\n   if x:\n     y\n   ```", python), "if x:\n  y\n");
}

TEST(CodeIn, KnowsDefinitionsInOtherLanguages) {
  const std::string java = "class Solution {\n  static int add(int a, int b) { return a + b; }\n}";
  const std::string use = "class Demo {\n  void main() {\n    Solution.add(1, 2);\n  }\n}";
  EXPECT_EQ(taken(fenced(java, "java") + fenced(use, "java"), {}, "java"), java);
  const std::string arrow = "export const add = (a: number, b: number) => a + b;";
  EXPECT_EQ(taken(fenced(arrow, "ts") + fenced("console.log(add(1, 2));", "ts"), {}, "typescript"),
            arrow);
}

TEST(CodeIn, PassesOverQuotedLinesAndRunOnText) {
  const std::string helper = "def solve():\n    print(int(input()))";
  EXPECT_EQ(taken(fenced(helper + "\nsolve()") + "It reads:\n" + fenced(helper)),
            helper + "\nsolve()");
  EXPECT_EQ(taken(fenced(helper) + "<|endoftext|>Again\n" + fenced(program)), helper);
}

TEST(LanguageIn, IsThatOfTheAnswersFence) {
  const std::string kotlin = fenced("fun main() = println(readln())", "kt");
  EXPECT_EQ(language_in(kotlin + fenced("3", "text")), &language_named("kotlin"));
  EXPECT_EQ(language_in(cat("<think>", fenced(program), "</think>", kotlin)),
            &language_named("kotlin"));
  EXPECT_EQ(language_in(fenced(program, "")), nullptr);
  EXPECT_EQ(language_in(program), nullptr);
}

}  // namespace
}  // namespace proctor
