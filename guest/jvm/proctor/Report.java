package proctor;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import proctor.link.TestSide;

/** Tells the judge what a test program does, in the events of docs/guest-protocol.md. */
public final class Report implements TestSide.Listener {
  /** A runner's adapter. It is loaded by name, since it is compiled only where its jars are. */
  public interface Suite {
    void run(Report report, Map<?, ?> request, ClassLoader classes) throws Exception;
  }

  private final Driver driver;
  private final Map<?, ?> request;
  private final Set<String> signalled = new HashSet<>();

  /** Null in a shared run. */
  private final TestSide link;

  Report(Driver driver, Map<?, ?> request) throws IOException {
    this.driver = driver;
    this.request = request;
    for (Object item : (List<?>) request.get("signals")) {
      signal((String) ((List<?>) item).get(0), (String) ((List<?>) item).get(1));
    }
    boolean sealed = request.get("purpose").equals("sealed_tests");
    link = sealed ? TestSide.open(driver.program, request, this) : null;
  }

  void runSuite() throws Exception {
    Suite suite = (Suite) Class.forName("proctor.junit.Platform").getConstructor().newInstance();
    suite.run(this, request, driver.program);
  }

  public void send(String kind, Object... details) {
    driver.channel.write(frame(kind, details));
  }

  /** Ends the run with this event. */
  public void end(String kind, Object... details) {
    driver.finish(frame(kind, details), 1);
  }

  /** The failure of a case that ended so: null if it passed. `error` is null if none was thrown. */
  public Map<String, Object> failure(Throwable error) {
    if (error != null && Failures.isOutOfMemory(error)) driver.fail(error);
    Map<String, Object> late = lateFailure();
    return error == null ? late : driver.failures.of(error);
  }

  /** Whether the solution threw it, as one that wants to be skipped would. */
  public boolean isTheSolutions(Throwable error) {
    if (link != null) return link.isTheSolutions(error);
    return driver.failures.thrower(error).equals("solution");
  }

  /** What fails a case even though nothing was thrown out of it, or null. */
  Map<String, Object> lateFailure() {
    Throwable fault = link == null ? null : link.takeFault();
    return fault == null ? null : driver.failures.of(fault);
  }

  @Override
  public void signal(String kind, String detail) {
    synchronized (signalled) {
      if (signalled.size() > 100 || !signalled.add(kind + detail)) return;
    }
    send("signal", kind, detail);
  }

  @Override
  public void overhead(long milliseconds) {
    send("overhead", milliseconds);
  }

  @Override
  public void lost() {
    end("lost");
  }

  @Override
  public void abort(String status, String message) {
    driver.finish(Failures.of(status, message));
  }

  private byte[] frame(String kind, Object[] details) {
    Object[] event = new Object[details.length + 2];
    event[0] = kind;
    event[1] = request.get("token");
    System.arraycopy(details, 0, event, 2, details.length);
    return Encoder.frame(Arrays.asList(event));
  }
}
