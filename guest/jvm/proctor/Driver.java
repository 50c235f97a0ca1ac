package proctor;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import proctor.link.SolutionSide;

/**
 * Runs a compiled Java or Kotlin program for the judge, on a thread with a large stack.
 *
 * <p>The classes of this package use no lambdas or streams on the way to a pass: the first one
 * would add half again to the time that the JVM takes to start.
 */
public final class Driver implements Runnable, Thread.UncaughtExceptionHandler {
  private static final int LONGEST_TRACE = 1024;

  static Driver current;

  final Program program;
  final Failures failures;
  final Channel channel;
  /** Null unless the program is tests. */
  Report report;
  private final Map<?, ?> request;
  private final String purpose;
  private final byte[] outOfMemory;
  private final Thread launcher = Thread.currentThread();

  private Driver() throws IOException {
    channel = new Channel();
    request = (Map<?, ?>) channel.receive();
    purpose = (String) request.get("purpose");
    program = new Program(request);
    failures = new Failures(program);
    // Made now, since the heap may still be full when it is needed.
    outOfMemory = lastFrame(Failures.of("memory_limit", "OutOfMemoryError: the heap is full"));
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    current = new Driver();
    long stack = ((Number) current.request.get("stack")).longValue();
    if (current.purpose.equals("sealed_solution")) SolutionSide.serve(current.program, stack);
    if (current.request.containsKey("repeat"))
      new Repeats(current.channel, current.request).serve(stack);
    Thread.setDefaultUncaughtExceptionHandler(current);
    Thread thread = new Thread(null, current, "main", stack);
    thread.setContextClassLoader(current.program);
    thread.start();
    // Returning would start the JVM's own wait for threads, on one that looks like a user's.
    if (current.testing()) thread.join();
  }

  @Override
  public void run() {
    try {
      if (purpose.equals("calls")) {
        new Calls(this).serve();
        Runtime.getRuntime().halt(0);
      }
      if (!testing()) {
        invokeMain(program, request);
        return;
      }
      report = new Report(this, request);
      if (request.get("main") == null) {
        report.runSuite();
      } else {
        report.send("ready");
        invokeMain(program, request);
        awaitOtherThreads();
      }
      finish(report.lateFailure());
    } catch (Throwable error) {
      fail(error);
    }
  }

  /** As in plain Java, a thread of the solution may die unnoticed; one of the tests may not. */
  @Override
  public void uncaughtException(Thread thread, Throwable error) {
    // Under JUnit, a test fails only by what its own thread throws.
    boolean decides = testing() && request.get("main") != null && !isOfSolutionsThread(error);
    if (error instanceof OutOfMemoryError || decides) fail(error);
    System.err.print("Exception in thread \"" + thread.getName() + "\" ");
    error.printStackTrace();
  }

  boolean isProgram() {
    return purpose.equals("io");
  }

  boolean testing() {
    return purpose.endsWith("tests");
  }

  /** Reports how the run ended, and ends it before any shutdown hook can have a say. */
  void finish(Map<String, Object> failure) {
    finish(lastFrame(failure), failure == null ? 0 : 1);
  }

  synchronized void finish(byte[] frame, int code) {
    try {
      channel.write(frame);
    } finally {
      Runtime.getRuntime().halt(code);
    }
  }

  private byte[] lastFrame(Map<String, Object> failure) {
    return Encoder.frame(testing() ? Arrays.asList("end", request.get("token"), failure)
                                   : Arrays.asList("failed", failure));
  }

  void fail(Throwable error) {
    try {
      if (!Failures.isOutOfMemory(error)) finish(failures.of(error));
    } catch (OutOfMemoryError again) {
      // Reported below.
    } catch (Throwable broken) {
      finish(Failures.of("runtime_error", error.getClass().getName()));
    }
    finish(outOfMemory, 1);
  }

  /** False where the trace does not show it, as one that is empty or was cut off does not. */
  private boolean isOfSolutionsThread(Throwable error) {
    StackTraceElement[] frames = error.getStackTrace();
    String outermost = "";
    for (StackTraceElement frame : frames) {
      Program.Place place = program.place(frame.getClassName(), frame.getLineNumber());
      if (place != null && !place.role.equals("support")) outermost = place.role;
    }
    return outermost.equals("solution") && frames.length < LONGEST_TRACE;
  }

  static void invokeMain(Program program, Map<?, ?> request) throws ReflectiveOperationException {
    List<?> entry = (List<?>) request.get("main");
    Class<?> owner = program.loadClass((String) entry.get(0));
    boolean takesArguments = (Boolean) entry.get(1);
    Method main = takesArguments ? owner.getDeclaredMethod("main", String[].class)
                                 : owner.getDeclaredMethod("main");
    main.setAccessible(true);
    Object receiver = null;
    if (!Modifier.isStatic(main.getModifiers())) {
      Constructor<?> constructor = owner.getDeclaredConstructor();
      constructor.setAccessible(true);
      receiver = constructor.newInstance();
    }
    main.invoke(receiver, takesArguments ? new Object[] {new String[0]} : new Object[0]);
  }

  /** A program has not run to its end while a thread that would keep the JVM alive is running. */
  private void awaitOtherThreads() {
    for (boolean waited = true; waited;) {
      waited = false;
      for (Thread thread : liveThreads()) {
        if (thread.isDaemon() || thread == Thread.currentThread() || thread == launcher) continue;
        waited = true;
        try {
          thread.join();
        } catch (InterruptedException interrupted) {
          break;
        }
      }
    }
  }

  /** Thread.getAllStackTraces would take 5 KB of memory for each frame of a deep recursion. */
  private Thread[] liveThreads() {
    ThreadGroup root = launcher.getThreadGroup().getParent();
    for (int room = 16;; room *= 2) {
      Thread[] threads = new Thread[room];
      int count = root.enumerate(threads);
      if (count < room) return Arrays.copyOf(threads, count);
    }
  }
}
