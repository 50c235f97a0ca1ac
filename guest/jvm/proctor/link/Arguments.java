package proctor.link;

import java.lang.StackWalker.StackFrame;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps a change to an argument from rewriting the expected value. In an assertion that passes a
 * variable to the solution and also works out the answer from it, the solution is given a copy.
 */
final class Arguments {
  private static final int DEEPEST = 8;

  /** The arguments of one call that are arrays or collections. */
  final class Watch {
    private final List<Object> watched = new ArrayList<>();
    private final List<Object[]> before = new ArrayList<>();

    /** Whether the call changed a copy, or emptied a collection and yet returned a value. */
    boolean isSuspect() throws ReflectiveOperationException {
      for (int i = 0; i < watched.size(); i++) {
        Object value = watched.get(i);
        Object[] items = before.get(i);
        if (items == null ? isEmpty(value) : !isUnchanged(value, items)) return true;
      }
      return false;
    }
  }

  private final TestSide side;

  /** Such arguments, as "File.java:12 method count index". */
  private final Set<Object> guarded;

  Arguments(TestSide side, List<?> guarded) {
    this.side = side;
    this.guarded = new HashSet<>(guarded);
  }

  /** Puts copies into `values` where the caller's line is guarded. Null if there is nothing. */
  Watch watch(String member, Object[] values) throws ReflectiveOperationException {
    if (member.endsWith(")V")) return null;
    Watch watch = null;
    String call = null;
    for (int i = 0; i < values.length; i++) {
      if (shapeOf(values[i]) == null) continue;
      if (watch == null) {
        watch = new Watch();
        String name = member.substring(member.indexOf('.') + 1, member.indexOf('('));
        if (!guarded.isEmpty()) call = callersLine() + " " + name + " " + values.length + " ";
      }
      boolean copied = call != null && guarded.contains(call + i);
      if (copied) values[i] = copy(values[i], new IdentityHashMap<>(), DEEPEST);
      if (!copied && isEmpty(values[i])) continue;
      watch.watched.add(values[i]);
      watch.before.add(copied ? shapeOf(values[i]).items(values[i]) : null);
    }
    return watch;
  }

  private String callersLine() {
    return StackWalker.getInstance().walk(stack -> {
      for (Iterator<StackFrame> frames = stack.iterator(); frames.hasNext();) {
        StackFrame frame = frames.next();
        if (side.types.program.role(frame.getClassName()).equals("tests")) {
          return frame.getFileName() + ":" + frame.getLineNumber();
        }
      }
      return "";
    });
  }

  private Shape shapeOf(Object value) {
    boolean plain =
        value != null && (value.getClass().isArray() || Types.isOfJdk(value.getClass()));
    Shape shape =
        plain && !Scalars.isPlain(value) ? side.definitions.shapeOf(value, Object.class) : null;
    return shape == Shape.CELL ? null : shape;
  }

  private boolean isUnchanged(Object value, Object[] before) throws ReflectiveOperationException {
    Object[] items = shapeOf(value).items(value);
    boolean same = items.length == before.length;
    for (int i = 0; same && i < items.length; i++) same = Shape.isSame(items[i], before[i]);
    return same;
  }

  private static boolean isEmpty(Object value) {
    return value instanceof Map ? ((Map < ?, ? >) value).isEmpty() : value instanceof Collection
                                      && ((Collection<?>) value).isEmpty();
  }

  private Object copy(Object value, Map<Object, Object> copies, int depth)
      throws ReflectiveOperationException {
    Shape shape = depth == 0 ? null : shapeOf(value);
    if (shape == null || copies.containsKey(value)) return copies.getOrDefault(value, value);
    Object store;
    Object copy;
    if (value.getClass().isArray()) {
      store = Array.newInstance(value.getClass().getComponentType(), Array.getLength(value));
      copy = store;
    } else {
      Object[] kind = Containers.describe(value);
      store = Containers.create((String) kind[0], kind[1]);
      copy = (Boolean) kind[2] ? Containers.frozen(store) : store;
    }
    copies.put(value, copy);
    Object[] items = shape.items(value);
    for (int i = 0; i < items.length; i++) items[i] = copy(items[i], copies, depth - 1);
    shape.fill(store, items);
    return copy;
  }
}
