package proctor.junit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import proctor.Report;

/** Runs JUnit 4 and 5 tests on the JUnit Platform. */
public final class Platform implements Report.Suite {
  public Platform() {}

  @Override
  public void run(Report report, Map<?, ?> request, ClassLoader classes) throws Exception {
    List<?> only = (List<?>) request.get("only");
    Map<?, ?> obstacles = (Map<?, ?>) request.get("deferred");
    Map<String, Object> deferred = new LinkedHashMap<>();
    PostDiscoveryFilter filter = test -> {
      MethodSource method = methodOf(test);
      if (method == null) return FilterResult.included("");
      if (only != null) {
        return FilterResult.includedIf(only.contains(Cases.nameOf(method))
            || only.contains(Cases.nameOf(method, test.getDisplayName())));
      }
      Object obstacle = obstacles.get(method.getMethodName());
      if (obstacle != null) deferred.put(Cases.nameOf(method), obstacle);
      return FilterResult.includedIf(obstacle == null);
    };
    List<Class<?>> suites = new ArrayList<>();
    for (Object name : (List<?>) request.get("suites"))
      suites.add(classes.loadClass((String) name));
    Launcher launcher = launcher();
    TestPlan plan = launcher.discover(
        selecting(suites, (List<?>) request.get("engines")).filters(filter).build());

    Cases cases = new Cases(report, plan, (Boolean) request.get("fail_fast"));
    if (!plan.containsTests() && deferred.isEmpty()) report.end("unfit", "JUnit finds no test");
    report.send("ready");
    report.send("resumable");
    cases.announce();
    deferred.forEach((name, obstacle) -> report.send("deferred", name, obstacle));
    launcher.execute(plan, cases);
  }

  static Launcher launcher() {
    return LauncherFactory.create(
        LauncherConfig.builder().enableTestExecutionListenerAutoRegistration(false).build());
  }

  static LauncherDiscoveryRequestBuilder selecting(List<Class<?>> suites, List<?> engines) {
    LauncherDiscoveryRequestBuilder builder = LauncherDiscoveryRequestBuilder.request();
    for (Class<?> suite : suites) builder.selectors(DiscoverySelectors.selectClass(suite));
    if (!engines.isEmpty()) {
      builder.filters(EngineFilter.includeEngines(engines.toArray(new String[0])));
    }
    // One at a time, so that a failure of the solution's process is put down to the right test.
    return builder.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
  }

  private static MethodSource methodOf(TestDescriptor test) {
    Object source = test.getSource().orElse(null);
    return source instanceof MethodSource ? (MethodSource) source : null;
  }
}
