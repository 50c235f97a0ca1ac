package proctor.junit;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import proctor.Failures;
import proctor.Report;

/** Turns JUnit's events into cases: one for each test, and each row of a parameterised one. */
final class Cases implements TestExecutionListener {
  private final Report report;
  private final TestPlan plan;
  private final boolean failFast;
  private final Set<TestIdentifier> reported = new HashSet<>();

  Cases(Report report, TestPlan plan, boolean failFast) {
    this.report = report;
    this.plan = plan;
    this.failFast = failFast;
  }

  /** "Class.method", which also holds the place of the method's rows, as "Class.method::[2]". */
  static String nameOf(MethodSource method) {
    return withoutPackage(method.getClassName()) + "." + method.getMethodName();
  }

  /** JUnit 4 gives a row the source of its method, and shows it as "method[2]". */
  static String nameOf(MethodSource method, String shown) {
    boolean isRow = shown.startsWith(method.getMethodName() + "[");
    return nameOf(method) + (isRow ? "::" + shown.substring(method.getMethodName().length()) : "");
  }

  void announce() {
    List<String> names = new ArrayList<>();
    for (TestIdentifier root : plan.getRoots()) {
      for (TestIdentifier test : testsBelow(root)) names.add(name(test));
    }
    report.send("plan", names);
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    if (test.isTest()) report.send("start", name(test));
  }

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    for (TestIdentifier each : unreported(test)) {
      reported.add(each);
      report.send("skipped", name(each), String.valueOf(reason));
    }
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    try {
      judge(test, result);
    } catch (RuntimeException | Error broken) {
      // JUnit would log a listener's exception and go on, as if the test had not been there.
      report.end("end", Failures.of("runtime_error", broken.getClass().getName()));
    }
  }

  private void judge(TestIdentifier test, TestExecutionResult result) {
    Throwable error = result.getThrowable().orElse(null);
    boolean aborted = result.getStatus() == TestExecutionResult.Status.ABORTED;
    Map<String, Object> failure = report.failure(aborted ? null : error);
    if (aborted && failure == null) {
      if (error == null || !report.isTheSolutions(error)) {
        executionSkipped(test, error == null ? "aborted" : error.getMessage());
        return;
      }
      failure = Failures.of("incomplete", "the solution asked for the test to be skipped");
    }
    if (failure == null && !test.isTest()) return;
    for (TestIdentifier each : unreported(test)) {
      reported.add(each);
      report.send("case", name(each), failure);
    }
    if (failure != null && failFast) report.end("end", (Object) null);
  }

  /** What shares the fate of a test or a container: its tests that are still open, or itself. */
  private List<TestIdentifier> unreported(TestIdentifier test) {
    List<TestIdentifier> tests = testsBelow(test);
    tests.removeIf(reported::contains);
    return tests.isEmpty() ? List.of(test) : tests;
  }

  private List<TestIdentifier> testsBelow(TestIdentifier container) {
    List<TestIdentifier> tests = new ArrayList<>();
    for (TestIdentifier child : plan.getChildren(container)) {
      if (child.isTest()) tests.add(child);
      tests.addAll(testsBelow(child));
    }
    return tests;
  }

  private boolean isInMethod(TestIdentifier test) {
    return methodOf(test) != null || plan.getParent(test).filter(this::isInMethod).isPresent();
  }

  private String name(TestIdentifier test) {
    TestIdentifier parent = plan.getParent(test).orElse(null);
    if (parent != null && isInMethod(parent)) return name(parent) + "::" + test.getDisplayName();
    MethodSource method = methodOf(test);
    if (method != null) return nameOf(method, test.getDisplayName());
    Object source = test.getSource().orElse(null);
    if (!(source instanceof ClassSource) || test.isTest()) return test.getDisplayName();
    return withoutPackage(((ClassSource) source).getClassName());
  }

  private static MethodSource methodOf(TestIdentifier test) {
    Object source = test.getSource().orElse(null);
    return source instanceof MethodSource ? (MethodSource) source : null;
  }

  private static String withoutPackage(String name) {
    return name.substring(name.lastIndexOf('.') + 1).replace('$', '.');
  }
}
