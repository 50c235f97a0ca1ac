package proctor;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Describes what went wrong, in terms of the user's files only. */
public final class Failures {
  private static final int MOST_FRAMES = 12;
  private static final int MOST_CAUSES = 8;
  private static final int LONGEST_MESSAGE = 2000;

  private final Program program;

  Failures(Program program) {
    this.program = program;
  }

  public static Map<String, Object> of(String status, String message) {
    Map<String, Object> failure = new HashMap<>();
    failure.put("status", status);
    failure.put("message", message);
    return failure;
  }

  Map<String, Object> of(String status, String message, StackTraceElement[] frames) {
    List<String> lines = new ArrayList<>();
    for (StackTraceElement frame : frames) {
      Program.Place place = program.place(frame.getClassName(), frame.getLineNumber());
      if (place == null || place.line < 1) continue;
      String[] source = place.text.split("\n", place.line + 1);
      if (place.line > source.length) continue;
      String line = place.file + ":" + place.line + " in " + frame.getMethodName();
      line += "\n    " + shorten(source[place.line - 1].trim());
      if (lines.isEmpty() || !lines.get(0).equals(line)) lines.add(0, line);
      if (lines.size() == MOST_FRAMES) break;
    }
    Map<String, Object> failure = of(status, message);
    failure.put("traceback", String.join("\n", lines));
    return failure;
  }

  /** A wrong answer if the tests threw it. */
  Map<String, Object> of(Throwable error) {
    return of(thrower(error).equals("tests") ? "wrong_answer" : "runtime_error", error);
  }

  Map<String, Object> of(String status, Throwable error) {
    Throwable shown = unwrap(error);
    String message = summary(shown);
    List<Throwable> chain = chain(shown);
    for (Throwable cause : chain.subList(1, chain.size())) {
      message += "\ncaused by " + summary(cause);
    }
    return of(status, message, shown.getStackTrace());
  }

  /** The role of the innermost frame that is the solution's or the tests', or "" if none is. */
  String thrower(Throwable error) {
    for (StackTraceElement frame : unwrap(error).getStackTrace()) {
      Program.Place place = program.place(frame.getClassName(), frame.getLineNumber());
      if (place != null && !place.role.equals("support")) return place.role;
    }
    return "";
  }

  public static boolean isOutOfMemory(Throwable error) {
    for (Throwable cause : chain(error)) {
      if (cause instanceof OutOfMemoryError) return true;
    }
    return false;
  }

  /** Takes off what the JDK wraps around an exception from an initialiser, a task or a method. */
  private static Throwable unwrap(Throwable error) {
    for (Throwable cause : chain(error)) {
      switch (cause.getClass().getName()) {
        case "java.lang.ExceptionInInitializerError":
        case "java.lang.reflect.InvocationTargetException":
        case "java.util.concurrent.CompletionException":
        case "java.util.concurrent.ExecutionException":
          continue;
        default:
          return cause;
      }
    }
    return error;
  }

  private static List<Throwable> chain(Throwable error) {
    List<Throwable> chain = new ArrayList<>();
    for (; error != null && chain.size() < MOST_CAUSES; error = error.getCause()) chain.add(error);
    return chain;
  }

  private static String summary(Throwable error) {
    String name = error.getClass().getName();
    name = name.substring(name.lastIndexOf('.') + 1);
    try {
      String message = error.getMessage();
      return message == null ? name : name + ": " + shorten(message);
    } catch (RuntimeException broken) {
      return name;
    }
  }

  private static String shorten(String text) {
    return text.length() > LONGEST_MESSAGE ? text.substring(0, LONGEST_MESSAGE) + "..." : text;
  }
}
