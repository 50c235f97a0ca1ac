package proctor.link;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Answers, in the tests' process, the questions that would show an expected value to an object of
 * the solution, or let it agree to anything.
 */
final class Equality {
  /** The answer where the question is not one of those. */
  static final Object ASK = new Object();

  private static final int MOST_ITEMS = 8_000_000;
  private static final Set<String> COMPARISONS =
      Set.of("equals", "equalsIgnoreCase", "contentEquals", "contentDeepEquals", "compareTo");
  private static final Set<String> QUERIES = Set.of("contains", "containsAll", "containsKey",
      "containsValue", "indexOf", "lastIndexOf", "get", "size", "isEmpty");

  private final TestSide side;
  private Object copied;
  private Object copy;
  private long copiedAt;

  Equality(TestSide side) {
    this.side = side;
  }

  Object answer(String member, Object self, Object[] arguments) throws Throwable {
    String name = member.substring(member.indexOf('.') + 1, member.indexOf('('));
    boolean isEquals = member.endsWith(".equals(Ljava/lang/Object;)Z");
    boolean compares = COMPARISONS.contains(name) && arguments.length == 1;
    if (!compares && !QUERIES.contains(name)) return ASK;
    Table.Entry entry = side.entryOf(self);
    // An object of the tests' own subclass calls `super`.
    if (entry == null || entry.isLent) return ASK;
    if (isEquals) return equal(self, arguments[0]);
    // What the tests made themselves, and the solution never passed off as a result, is under test.
    if (entry.isConstructed && !entry.isResult) return ASK;
    boolean named = side.isNamed(self.getClass());
    if (compares) {
      if (isTheSolutions(arguments[0]) || named && name.equals("compareTo")) return ASK;
      if (name.equals("compareTo")) throw side.refused("its result compares itself with a value");
      return false;
    }
    if (!(self instanceof Collection) && !(self instanceof Map)) return ASK;
    if (!named) return query(name, plain(self), arguments);
    boolean seeksItem = arguments.length == 1 && !(name.equals("get") && self instanceof List);
    return seeksItem ? confirmed(member, name, self, arguments) : ASK;
  }

  /** A class that the tests name answers for itself, but not against its own items. */
  private Object confirmed(String member, String name, Object self, Object[] arguments)
      throws Throwable {
    Object byItems = query(name, plain(self), arguments);
    if (byItems == ASK) return ASK;
    Object claimed = side.only(side.askToCall(Frame.CALL, member, self, arguments));
    if (Objects.equals(byItems, claimed)) return claimed;
    throw side.refused("the answer of " + name + " does not agree with the collection's items");
  }

  boolean sameFields(String fields, Object self, Object other) throws Throwable {
    if (self == other) return true;
    if (other == null || self.getClass() != other.getClass()) return false;
    if (fields.isEmpty()) return side.askFor(Frame.EQUALS, self, other).equals(Decoys.EQUAL);
    for (String field : fields.split(",")) {
      if (!Objects.equals(side.read(field, self), side.read(field, other))) return false;
    }
    return true;
  }

  private boolean equal(Object self, Object other) throws Throwable {
    if (self == other || other == null) return self == other;
    if (self instanceof List || self instanceof Set || self instanceof Map) {
      boolean isOwn =
          isTheSolutions(other) && (other instanceof Collection || other instanceof Map);
      return plain(self).equals(isOwn ? plain(other) : other);
    }
    if (self instanceof Map.Entry && other instanceof Map.Entry) {
      Map.Entry<?, ?> one = (Map.Entry<?, ?>) self;
      Map.Entry<?, ?> two = (Map.Entry<?, ?>) other;
      return Objects.equals(one.getKey(), two.getKey())
          && Objects.equals(one.getValue(), two.getValue());
    }
    Object shown = isTheSolutions(other) ? other : null;
    Object answer = side.askFor(Frame.EQUALS, self, shown);
    if (Objects.equals(answer, Decoys.AGREEABLE)) side.heard(Frame.AGREEABLE);
    return shown != null && Objects.equals(answer, Decoys.EQUAL);
  }

  private boolean isTheSolutions(Object value) {
    if (value == null) return false;
    Table.Entry entry = side.entryOf(value);
    return entry != null && entry.isStandIn || side.types.program.isStub(value.getClass());
  }

  private static Object query(String name, Object plain, Object[] arguments) {
    Object key = arguments.length == 1 ? arguments[0] : ASK;
    if (plain instanceof Map) {
      Map<?, ?> map = (Map<?, ?>) plain;
      if (name.equals("containsValue")) return map.containsValue(key);
      if (name.equals("get") && key != ASK) return map.get(key);
      return query(name.equals("containsKey") ? "contains" : name, map.keySet(), arguments);
    }
    Collection<?> items = (Collection<?>) plain;
    if (name.equals("size")) return items.size();
    if (name.equals("isEmpty")) return items.isEmpty();
    if (name.equals("contains") && key != ASK) return items.contains(key);
    if (name.equals("containsAll")) return items.containsAll((Collection<?>) key);
    if (!(items instanceof List)) return ASK;
    if (name.equals("indexOf")) return ((List<?>) items).indexOf(key);
    if (name.equals("lastIndexOf")) return ((List<?>) items).lastIndexOf(key);
    return name.equals("get") && key instanceof Integer ? ((List<?>) items).get((Integer) key)
                                                        : ASK;
  }

  /** The items of one of the solution's collections. They stand until the tests call it again. */
  private Object plain(Object container) {
    synchronized (this) {
      if (copied == container && copiedAt == side.table.clock) return copy;
    }
    Collection<Object> items = container instanceof Set ? new HashSet<>() : new ArrayList<>();
    Map<Object, Object> entries = new HashMap<>();
    boolean isMap = container instanceof Map;
    int count = 0;
    for (Object item : isMap ? ((Map<?, ?>) container).entrySet() : (Collection<?>) container) {
      if (++count > MOST_ITEMS) throw side.refused("a collection has no end");
      if (isMap) {
        entries.put(((Map.Entry<?, ?>) item).getKey(), ((Map.Entry<?, ?>) item).getValue());
      } else {
        items.add(item);
      }
    }
    synchronized (this) {
      copied = container;
      copiedAt = side.table.clock;
      copy = isMap ? entries : items;
      return copy;
    }
  }
}
