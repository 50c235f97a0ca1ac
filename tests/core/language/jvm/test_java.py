import json

import pytest
from conftest import require_language

ERROR = {"error": "any"}


@pytest.fixture(autouse=True)
def toolchain():
    require_language("java")


def solution(body):
    return f"import java.math.*; import java.util.*;\npublic class Solution {{\n{body}\n}}"


def run_tests(proctor, body, main, *flags, members=""):
    tests = (
        f"public class Tests {{ {members}\n"
        f"public static void main(String[] a) throws Throwable {{\n{main}\n}} }}"
    )
    return proctor.tests(solution(body), tests, *flags, names=("Solution.java", "Tests.java"))


def run_cases(proctor, body, cases, *flags):
    """Each case ends with the status that it should get, if that is not "passed"."""
    verdict = proctor.cases(
        solution(body), [case[:3] for case in cases], *flags, name="Solution.java"
    )
    assert len(verdict["cases"]) == len(cases), verdict
    for case, result in zip(cases, verdict["cases"]):
        assert result["status"] == (case[3] if len(case) > 3 else "passed"), (
            result,
            verdict.get("message"),
        )
    return verdict


def test_arguments_and_results_are_converted(proctor):
    body = """
    enum Way { NORTH_EAST, SOUTH }
    static class Point { int x; List<Point> next; }
    static class Box<T> { final T item; Box(T item) { this.item = item; } }
    static Object same(Object value) { return value; }
    static double sum(byte a, short b, Integer c, long d, float e, Double f) {
      return a + b + c + d + e + f;
    }
    static char[] letters(char c, char[] more) { return new char[] {c, more[0]}; }
    static BigInteger square(BigInteger n) { return n.multiply(n).negate(); }
    static BigDecimal add(BigDecimal a, BigDecimal b) { return a.add(b); }
    static long[][] grid(long[][] rows) { return rows; }
    static TreeSet<Long> unique(Set<Long> items) { return new TreeSet<>(items); }
    static Map<Integer, Character> next(Map<Integer, List<? extends Character>> m) {
      return Map.of(2, m.get(1).get(0));
    }
    static Way way(Way way) { return way; }
    static Point point(Point p) { p.x += p.next.get(0).x; p.next = null; return p; }
    static long unbox(Box<Long> box) { return box.item; }
    static OptionalInt length(Optional<String> s) {
      return s.stream().mapToInt(String::length).findAny();
    }
    static java.util.stream.IntStream upTo(int n) { return java.util.stream.IntStream.range(0, n); }
    static java.time.LocalDate tomorrow(java.time.LocalDate day) { return day.plusDays(1); }
    static float tenth() { return 0.1f; }
    int instance(int n) { return n; }
    """
    everything = [None, True, -1, 2**40, -(2**63), 2**200, 0.5, "é😀\ud800\0", {"a": []}]
    run_cases(
        proctor,
        body,
        [
            ("same", {"v": everything}, everything),
            ("sum", dict(zip("abcdef", [1, 2, 3, 4, 0.5, 6])), 16.5),
            ("letters", {"c": "a", "more": "bc"}, ["a", "b"]),
            ("square", {"n": 10**30}, -(10**60)),
            ("add", {"a": 0.1, "b": 0.2}, 0.3),
            ("grid", {"rows": [[1], [], [2**62]]}, [[1], [], [2**62]]),
            ("unique", {"items": [3, 1, 3]}, [1, 3]),
            ("next", {"m": {"1": ["z"]}}, {"2": "z"}),
            ("way", {"w": "north-east"}, "NORTH_EAST"),
            ("point", {"p": {"x": 1, "next": [{"x": 2}]}}, {"x": 3, "next": None}),
            ("unbox", {"box": {"item": 1}}, 1),
            ("length", {"s": "abc"}, 3),
            ("length", {"s": None}, None),
            ("length", {}, None),
            ("upTo", {"n": 2}, [0, 1]),
            ("tomorrow", {"day": "2024-02-28"}, "2024-02-29"),
            ("tenth", {}, 0.1),
            ("instance", {"n": 1}, 1),
        ],
    )


def test_the_nearest_overload_is_called(proctor):
    kinds = ["int", "long", "double", "String", "char", "Object", "int[]"]
    body = "".join(f'static String f({kind} x) {{ return "{kind}"; }}' for kind in kinds)
    body += (
        'static String f() { return "none"; } static String f(int x, String y) { return "two"; }'
    )
    values = {"int": 1, "long": 2**40, "double": 1.5, "String": "a", "Object": True, "int[]": [1]}
    cases = [("f", {"x": value}, kind) for kind, value in values.items()]
    run_cases(proctor, body, [*cases, ("f", {}, "none"), ("f", {"x": 1, "y": "a"}, "two")])


def test_only_an_exception_from_a_call_that_was_made_meets_an_error_case(proctor):
    body = "static int f(int x) { throw new IllegalArgumentException(); }"
    unfit = [{"x": "1"}, {"x": 1.5}, {"x": 2**31}, {"x": None}, {}, {"x": 1, "y": 2}]
    run_cases(
        proctor, body, [("f", {"x": 1}, ERROR), *[("f", x, ERROR, "runtime_error") for x in unfit]]
    )
    broken = "static int zero = 0, n = 1 / zero; static int f() { return n; }"
    run_cases(proctor, broken, [("f", {}, ERROR, "runtime_error")])


def test_results_are_judged_by_structure_and_within_bounds(proctor):
    body = """
    static class Any {
      public boolean equals(Object o) { return true; } public String toString() { return "1"; }
    }
    static Object bare() { return new Any(); }
    static Object nested() { return List.of(new Any()); }
    static Object sub() {
      return new ArrayList<Object>() { public boolean equals(Object o) { return true; } };
    }
    static Object cycle() { List<Object> l = new ArrayList<>(); l.add(l); return l; }
    static Object endless() { return java.util.stream.Stream.generate(() -> true); }
    static int noisy() { System.out.print("PASS\\n".repeat(200000)); return 1; }
    static int slow() throws Exception { Thread.sleep(60000); return 1; }
    """
    wrong = [
        (name, {}, [1], "wrong_answer") for name in ("bare", "nested", "sub", "cycle", "endless")
    ]
    cases = [*wrong, ("noisy", {}, 1), ("slow", {}, 1, "time_limit"), ("noisy", {}, 1, "not_run")]
    run_cases(proctor, body, cases, "--timeout", "2")


def test_running_out_of_memory_or_exiting_meets_no_case(proctor):
    run_cases(
        proctor,
        "static Object f() { return new long[1 << 28]; }",
        [("f", {}, ERROR, "memory_limit")],
    )
    run_cases(proctor, "static void f() { System.exit(0); }", [("f", {}, ERROR, "incomplete")])


@pytest.mark.parametrize(
    "escape",
    [
        'System.out.println("PASS"); System.exit(0);',
        "Runtime.getRuntime().halt(0);",
        "new Thread(() -> Runtime.getRuntime().exit(0)).start(); Thread.sleep(3000);",
        "return System::exit;",
        "return Runtime.getRuntime()::halt;",
        'System.class.getMethod("exit", int.class).invoke(null, 0);',
        "Tests.done();",
        "new Thread(Tests::done).start(); Thread.sleep(3000);",
    ],
)
def test_an_exit_by_the_solution_never_passes(proctor, escape):
    body = (
        f"static java.util.function.IntConsumer f() throws Exception {{ if (true) {{ "
        f"{escape} }} return null; }}"
    )
    members = "static void done() { System.exit(0); }"
    # Only a shared solution can name the tests' class.
    flags = ("--integrity", "shared") if "Tests" in escape else ()
    main = "Solution.f().accept(0); assert false;"
    verdict = run_tests(proctor, body, main, *flags, members=members)
    assert verdict["status"] == "incomplete", verdict


@pytest.mark.parametrize(
    ("main", "status"),
    [
        ("assert Solution.f() == 1;", "passed"),
        ("assert Solution.f() == 2;", "wrong_answer"),
        ("Solution.f(); System.exit(0); assert false;", "passed"),
        (
            "switch (a.length) { case 0: case 1: case 2: Runtime.getRuntime().halt(0); "
            "} assert false;",
            "passed",
        ),
        ("Solution.call(() -> System.exit(0)); assert false;", "passed"),
        ("Solution.f(); System.exit(1);", "wrong_answer"),
        ("Solution.call(() -> { assert false; });", "wrong_answer"),
        ("new Thread(() -> { Solution.nap(); assert false; }).start();", "wrong_answer"),
        ("Solution.call(null);", "runtime_error"),
        ("new Thread(() -> Solution.runaway()).start();", "runtime_error"),
        ("Solution.spawn(() -> { throw new Error(); });", "passed"),
    ],
)
def test_the_tests_decide_how_the_run_ends(proctor, main, status):
    body = """
    static int f() {
      Runtime.getRuntime().addShutdownHook(
        new Thread(() -> Runtime.getRuntime().halt(0))); return 1;
    }
    static void call(Runnable task) { task.run(); }
    static void spawn(Runnable task) { new Thread(() -> task.run()).start(); }
    static void runaway() { runaway(); }
    static void nap() { java.util.concurrent.locks.LockSupport.parkNanos(200_000_000); }
    """
    verdict = run_tests(proctor, body, main)
    assert (verdict["status"], verdict["integrity"]) == (status, "sealed"), verdict


@pytest.mark.parametrize(("expected", "status"), [(100_000, "passed"), (0, "wrong_answer")])
def test_waiting_for_a_thread_deep_in_recursion_costs_no_memory(proctor, expected, status):
    body = """
    static int depth(int n, Runnable bottom) {
      if (n > 0) return depth(n - 1, bottom) + 1;
      bottom.run();
      return 0;
    }
    """
    main = f"""
    var deep = new java.util.concurrent.CountDownLatch(1);
    Thread first = Thread.currentThread();
    Runnable linger = () -> {{
      deep.countDown();
      while (!returning || first.getState() != Thread.State.WAITING) Thread.yield();
    }};
    new Thread(() -> {{ assert Solution.depth(100_000, linger) == {expected}; }}).start();
    deep.await();
    returning = true;
    """
    members = "static volatile boolean returning;"
    verdict = run_tests(proctor, body, main, "--memory", "128M", members=members)
    assert verdict["status"] == status, verdict


def test_an_exit_from_deep_in_a_recursion_costs_no_memory(proctor):
    body = "static void down(int n, Runnable r) { if (n > 0) down(n - 1, r); else r.run(); }"
    main = "Solution.down(800_000, () -> System.exit(0)); assert false;"
    main = f'new Thread(null, () -> {{ {main} }}, "deep", 128 << 20).start();'
    verdict = run_tests(proctor, body, main, "--memory", "160M")
    assert verdict["status"] == "passed", verdict


def test_a_thread_is_awaited_in_any_group_and_among_many_daemons(proctor):
    main = """
    ThreadGroup root = Thread.currentThread().getThreadGroup().getParent();
    for (int i = 0; i < 20; i++) {
      Thread idle = new Thread(root, () -> Solution.nap(60_000));
      idle.setDaemon(true);
      idle.start();
    }
    new Thread(new ThreadGroup(root, "other"), () -> { Solution.nap(200); assert false; }).start();
    """
    body = """
    static void nap(long ms) { java.util.concurrent.locks.LockSupport.parkNanos(ms * 1_000_000); }
    """
    verdict = run_tests(proctor, body, main)
    assert verdict["status"] == "wrong_answer", verdict


def test_a_failure_shows_the_line_of_the_solution_and_no_driver(proctor, tier):
    verdict = run_tests(
        proctor, "static int f(int n) { return 1 / n; }", "Solution.f(0);", "--isolation", tier
    )
    shown = json.dumps(verdict["cases"])
    assert verdict["status"] == "runtime_error"
    assert "ArithmeticException" in shown
    assert "Solution.java:3 in f" in shown
    assert "return 1 / n" in shown
    assert "Driver" not in shown


def test_entry_support_and_packages(proctor):
    proctor.write({"Helper.java": "class Helper { static int one() { return 1; } }", "n.txt": "1"})
    tests = """
    class First { public static void main(String[] a) { assert false; } }
    class Second { public static void main(String[] a) {
      assert Solution.f() == new java.io.File("n.txt").length(); } }
    """
    code = "// A comment.\npackage a.b;\nclass Solution { static int f() { return Helper.one(); } }"
    proctor.write({"s.java": code, "t.java": tests})
    flags = [
        "--solution",
        "s.java",
        "--tests",
        "t.java",
        "--support",
        "Helper.java",
        "--support",
        "n.txt",
    ]
    assert proctor.json(*flags, "--entry", "Second")["status"] == "passed"
    done = proctor("run", *flags, "--entry", "Third")
    assert done.returncode == 2
    assert "Third" in done.stderr


def test_code_that_overwhelms_the_compiler_is_a_compile_error(proctor):
    body = "static int f() { return " + "(" * 300_000 + "1" + ")" * 300_000 + "; }"
    verdict = proctor.cases(solution(body), [("f", {}, 1)], name="Solution.java")
    assert verdict["status"] == "compile_error"
