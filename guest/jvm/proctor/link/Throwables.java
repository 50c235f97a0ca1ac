package proctor.link;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Exceptions, as ["throwable", class, message, cause, frames, fields...]. One of the solution's own
 * classes is a handle. Of the tests' exceptions the solution learns no frames, and of a failed
 * assertion no message, since that holds the expected value.
 */
final class Throwables {
  private static final int MOST_FRAMES = 100;
  private static final int FIELDS_AT = 5;

  private final Side side;
  private final Types types;

  Throwables(Side side) {
    this.side = side;
    types = side.types;
  }

  Object[] describe(Throwable error) throws ReflectiveOperationException {
    boolean ofTests = side.sign > 0;
    if (ofTests && error instanceof AssertionError) {
      return new Object[] {"throwable", AssertionError.class, null, null, ""};
    }
    Class<?> type = error.getClass();
    while (!types.isCommon(type)) type = type.getSuperclass();
    List<Object> parts = new ArrayList<>(Arrays.asList("throwable", type, null, null, ""));
    if (!ofTests) parts.set(4, framesOf(error));
    if (types.program.isStub(type) || !types.role(type).equals("solution")) {
      Throwable cause = error.getCause();
      // The message of a wrapper repeats that of its cause.
      if (!ofTests || !holdsAssertion(cause)) parts.set(2, error.getMessage());
      parts.set(3, cause);
    }
    if (side.definitions.isTrusted(type)) {
      for (Field field : Shape.fields(type)) parts.add(field.get(error));
    }
    return parts.toArray();
  }

  Throwable create(Table.Entry entry, Object[] parts) throws ReflectiveOperationException {
    Class<? extends Throwable> type = ((Class<?>) parts[1]).asSubclass(Throwable.class);
    if (!types.isCommon(type)) throw new Broken("an exception is the tests' own");
    Throwable error = types.program.isStub(type)
        ? (Throwable) side.definitions.standIn(entry, type)
        : copy(type, (String) parts[2], (Throwable) parts[3]);
    if (side.definitions.isTrusted(type)) {
      Shape.FIELDS.fill(error, Arrays.copyOfRange(parts, FIELDS_AT, parts.length));
    }
    List<StackTraceElement> frames = new ArrayList<>();
    for (String line : ((String) parts[4]).split("\n", MOST_FRAMES + 1)) {
      String[] words = line.split("\t");
      if (words.length != 4 || types.program.role(words[0]).equals("tests")) continue;
      frames.add(new StackTraceElement(words[0], words[1], words[2], Integer.parseInt(words[3])));
    }
    frames.addAll(Arrays.asList(new Throwable().getStackTrace()));
    error.setStackTrace(frames.toArray(new StackTraceElement[0]));
    return error;
  }

  private static boolean holdsAssertion(Throwable error) {
    for (int depth = 0; error != null && depth < MOST_FRAMES; depth++, error = error.getCause()) {
      if (error instanceof AssertionError) return true;
    }
    return false;
  }

  /** By the class's own constructor where that gives the same message, as its fields may need. */
  private static Throwable copy(Class<?> type, String message, Throwable cause)
      throws ReflectiveOperationException {
    if (Types.isOfJdk(type) && cause == null && Modifier.isPublic(type.getModifiers())) {
      try {
        Throwable error = (Throwable) type.getConstructor(String.class).newInstance(message);
        if (Objects.equals(error.getMessage(), message)) return error;
      } catch (ReflectiveOperationException none) {
        // Made below.
      }
    }
    Constructor<?> maker =
        Types.borrowed(type, Throwable.class.getConstructor(String.class, Throwable.class));
    return (Throwable) maker.newInstance(message, cause);
  }

  private static String framesOf(Throwable error) {
    StringBuilder text = new StringBuilder();
    StackTraceElement[] frames = error.getStackTrace();
    for (StackTraceElement frame : Arrays.copyOf(frames, Math.min(frames.length, MOST_FRAMES))) {
      if (frame.getClassName().equals(Side.class.getName())) break;
      text.append(frame.getClassName()).append('\t').append(frame.getMethodName()).append('\t');
      text.append(frame.getFileName()).append('\t').append(frame.getLineNumber()).append('\n');
    }
    return text.toString();
  }
}
