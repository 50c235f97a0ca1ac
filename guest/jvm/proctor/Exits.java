package proctor;

import java.lang.StackWalker.StackFrame;
import java.util.Iterator;

/**
 * Stands in for System.exit, Runtime.exit and Runtime.halt in the user's classes (see
 * `Patch`). An exit that goes around it, by reflection, reports nothing and so cannot pass.
 */
public final class Exits {
  private Exits() {}

  public static void exit(Runtime runtime, int code) {
    exit(code);
  }

  public static void exit(int code) {
    Driver driver = Driver.current;
    if (Repeats.current != null) Repeats.current.exit(code);
    if (driver.isProgram()) System.exit(code);
    StackTraceElement[] frames = new Throwable().getStackTrace();
    StackWalker walker = StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES);
    if (!walker.walk(stack -> isTestsOwn(driver.program, stack.iterator()))) {
      String message = "the solution ended the process, with exit code " + code;
      var failure = driver.failures.of("incomplete", message, frames);
      if (code != 0) {
        failure.put("gave_up", true);
      } else if (driver.report != null) {
        driver.report.signal("exited", message);
      }
      driver.finish(failure);
    } else if (code != 0) {
      String message = "the tests ended with exit code " + code;
      driver.finish(driver.failures.of("wrong_answer", message, frames));
    } else {
      driver.finish(driver.report.lateFailure());
    }
  }

  /**
   * The tests must be on the stack, and the solution must not, except below a callback of theirs.
   * Hidden frames count, since a method reference has no other.
   */
  private static boolean isTestsOwn(Program program, Iterator<StackFrame> frames) {
    StackFrame outermost = null;
    while (frames.hasNext()) {
      StackFrame frame = frames.next();
      Program.Place place = program.place(frame.getClassName(), frame.getLineNumber());
      if (place == null || place.role.equals("support")) continue;
      if (place.role.equals("solution")) return outermost != null && isCallback(outermost);
      outermost = frame;
    }
    return outermost != null;
  }

  /** A lambda or an anonymous class, which the solution can only have been handed. */
  private static boolean isCallback(StackFrame frame) {
    return frame.getClassName().matches(".*\\$(\\d+|\\$Lambda.*)");
  }
}
