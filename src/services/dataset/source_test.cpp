#include <gtest/gtest.h>

#include "core/base/text.h"
#include "services/dataset/braced_source.h"
#include "services/dataset/wrapped_program.h"

namespace proctor {
namespace {

TEST(WrappedProgram, OnlyOneThatNeedsAFunctionGetsOne) {
  for (const std::string program :
       {"def f(a,\nb):\n  # why\n\n  return a\n", "print('return')  # return\n",
        "def f(): return 1\n", "class A:\n  def f(self):\n    x = '''\nreturn'''\n    return x\n",
        "def f():\n  n = 0\n  def g():\n    nonlocal n\n",
        "def f():\n  x = 1 + \\\n2\n  return x"}) {
    EXPECT_EQ(wrapped_if_needed(program), program);
  }
  for (const std::string program :
       {"return", "def f():\n  pass\nif f(): return\n", "n = 0\ndef f():\n  nonlocal n\n"}) {
    EXPECT_PRED2(contains, wrapped_if_needed(program), "def _program():\n\t");
  }
  EXPECT_EQ(
      wrapped_if_needed("from math import *\ns = '''a\nb'''\nreturn\n"),
      "from math import *\ndef _program():\n\tpass\n\ts = '''a\nb'''\n\treturn\n\n_program()\n");
}

std::string source_of(const std::string& prompt, const std::string& code) {
  return closed_source({.prompt = prompt, .entry_point = last_function(prompt)}, {code});
}

TEST(BracedSource, ABodyIsClosedAsFarAsItsPromptOpened) {
  const std::string prompt = "class Problem {\n  // f('{')\n  static int f(int n) {\n";
  EXPECT_EQ(source_of(prompt, "return \"}\".length();"), prompt + "return \"}\".length();\n}\n}");
  EXPECT_EQ(source_of(prompt, "return 1; }"), prompt + "return 1; }\n}");
  EXPECT_EQ(source_of(prompt, "return 1; } }"), prompt + "return 1; } }");
  EXPECT_EQ(source_of(prompt, prompt + "return 1;"), prompt + "return 1;\n}\n}");
  EXPECT_EQ(source_of(prompt, "if (n > 0) {"), prompt + "if (n > 0) {\n}\n}");
}

TEST(BracedSource, ACallIsNoDeclaration) {
  const std::string prompt = "long f(long n) {\n";
  for (const std::string body : {"return n * f(n - 1);", "int a = f(1);", "n * f(n - 1)",
                                 "if x > f(n, 1) {", "else f(a, b);", "const f = n + 1;",
                                 "cout << f(a, b)", "memo.f(a, b) {", "// long f(long n) {"}) {
    EXPECT_TRUE(source_of(prompt, body).starts_with(prompt)) << body;
  }
  for (const std::string whole :
       {"long f(long n) { return n; }", "std::vector<int> f(int n)\n{}", "fun <T> f(n: T) = n",
        "export function f(n) {}", "const f = (n) => n;", "pub fn f<'a>(s: &'a str) {}",
        "func f (n int) int {}"}) {
    EXPECT_EQ(source_of(prompt, whole), whole);
  }
}

TEST(BracedSource, AWholeFunctionGetsWhatItsPromptHad) {
  const std::string head = "import a.*;\nclass Problem {\n",
                    prompt = head + "  static int f(int n) {\n";
  EXPECT_EQ(source_of(prompt, "import b.*;\nstatic int f(int n) {}"),
            cat("import b.*;\n", head, "static int f(int n) {}\n}\n"));
  EXPECT_EQ(source_of(prompt, "class Problem { static int f(int n) {} }"),
            "import a.*;\nclass Problem { static int f(int n) {} }");
  EXPECT_EQ(last_class(prompt), "Problem");
  EXPECT_EQ(last_class("// A class of numbers.\nfn f() {"), "");
}

}  // namespace
}  // namespace proctor
