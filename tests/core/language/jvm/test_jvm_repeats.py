"""Small `--io` cases share a JVM, and must not notice."""

import pytest
from conftest import require_language

PROGRAM = """
import java.util.*;
public class Main {
  static int runs;
  public static void main(String[] arguments) throws Exception {
    String word = new Scanner(System.in).next();
    System.out.println(word + ++runs + STATE);
    if (word.equals("throw")) throw new IllegalStateException("asked to");
    if (word.equals("code")) System.exit(3);
    if (word.equals("thread")) new Thread(() -> System.out.println("later")).start();
    if (word.equals("close")) System.out.close();
    try {
      if (word.equals("exit")) System.exit(0);
    } finally {
      if (word.equals("exit")) System.out.println("after the exit");
    }
  }
}
"""
CASES = [
    ("a", "", "passed"),
    ("exit", "", "passed"),
    ("thread", "\nlater", "passed"),
    ("close", "", "passed"),
    ("b", "?", "wrong_answer"),
    ("throw", "", "runtime_error"),
    ("c", "", "passed"),
    ("code", "", "runtime_error"),
    ("é", "", "passed"),
]


@pytest.mark.parametrize("state", ["(String) null", 'System.setProperty("seen", "yes")'])
def test_each_case_starts_afresh(proctor, state):
    require_language("java")
    cases = [(word, f"{word}1null{more}") for word, more, _ in CASES]
    verdict = proctor.io(PROGRAM.replace("STATE", state), cases, name="Main.java")
    assert [case["status"] for case in verdict["cases"]] == [status for *_, status in CASES]
    assert "asked to" in verdict["cases"][5]["message"]


@pytest.mark.parametrize(
    "name", ["new Thread().getName()", '("" + new Thread()).replaceAll(".*(Thread-.).*", "$1")']
)
def test_threads_are_numbered_afresh(proctor, name):
    require_language("java")
    body = f"System.out.println({name});"
    program = f"public class Main {{ public static void main(String[] a) {{ {body} }} }}"
    verdict = proctor.io(program, [(str(n), "Thread-0") for n in range(9)], name="Main.java")
    assert verdict["status"] == "passed"
