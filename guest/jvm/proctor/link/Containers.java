package proctor.link;

import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Which of the JDK's collections copies a given one. A copy is described as [kind, detail, whether
 * it is unmodifiable], where the detail is a comparator, a size or an enum's class.
 */
final class Containers {
  private static final String KOTLIN_DEQUE = "kotlin.collections.ArrayDeque";

  private Containers() {}

  static Object[] describe(Object value) {
    String name = value.getClass().getName();
    boolean frozen = name.startsWith("java.util.")
        && (name.contains("Immutable") || name.contains("Unmodifiable") || name.contains("$Empty")
            || name.contains("$Singleton") || name.contains("$Copies"));
    Object[] description = name.equals("java.util.Arrays$ArrayList")
        ? copy("fixed", ((List<?>) value).size())
        : value instanceof Map
        ? describeMap((Map < ?, ? >) value) : describeCollection((Collection<?>) value);
    description[2] = frozen;
    return description;
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  static Object create(String kind, Object detail) throws ReflectiveOperationException {
    switch (kind) {
      case "fixed":
        return Arrays.asList((Object[]) array(Object.class, (Integer) detail));
      case "ArrayList":
        return new ArrayList<>();
      case "LinkedList":
        return new LinkedList<>();
      case "Stack":
        return new Stack<>();
      case "Vector":
        return new Vector<>();
      case "CopyOnWriteArrayList":
        return new CopyOnWriteArrayList<>();
      case "ArrayDeque":
        return new ArrayDeque<>();
      case KOTLIN_DEQUE:
        return Class.forName(KOTLIN_DEQUE).getConstructor().newInstance();
      case "PriorityQueue":
        return new PriorityQueue<>((Comparator<Object>) detail);
      case "HashSet":
        return new HashSet<>();
      case "LinkedHashSet":
        return new LinkedHashSet<>();
      case "TreeSet":
        return new TreeSet<>((Comparator<Object>) detail);
      case "EnumSet":
        return EnumSet.noneOf((Class) detail);
      case "HashMap":
        return new HashMap<>();
      case "LinkedHashMap":
        return new LinkedHashMap<>();
      case "TreeMap":
        return new TreeMap<>((Comparator<Object>) detail);
      case "EnumMap":
        return new EnumMap((Class) detail);
      case "Hashtable":
        return new Hashtable<>();
      case "IdentityHashMap":
        return new IdentityHashMap<>();
      case "ConcurrentHashMap":
        return new ConcurrentHashMap<>();
      default:
        throw new Broken("no collection is a " + kind);
    }
  }

  /** Whether a copy of the value would be of this type. */
  static boolean copyIs(Class<?> type, Object value) {
    if (List.of(Object.class, List.class, Set.class, Map.class).contains(type)) return true;
    Object[] kind = describe(value);
    try {
      return type.isInstance(create((String) kind[0], kind[1]));
    } catch (ReflectiveOperationException none) {
      return false;
    }
  }

  /** No longer than a frame could fill. */
  static Object array(Class<?> component, int length) {
    int width = component.isPrimitive() ? Packing.width(component) : 4;
    if (length > Frame.MOST_BYTES / width) throw new Uncrossable("an array is larger than 128 MiB");
    return Array.newInstance(component, length);
  }

  static Object frozen(Object store) {
    if (store instanceof List) return Collections.unmodifiableList((List<?>) store);
    if (store instanceof NavigableSet) {
      return Collections.unmodifiableNavigableSet((NavigableSet<?>) store);
    }
    if (store instanceof Set) return Collections.unmodifiableSet((Set<?>) store);
    if (store instanceof NavigableMap) {
      return Collections.unmodifiableNavigableMap((NavigableMap<?, ?>) store);
    }
    if (store instanceof Map) return Collections.unmodifiableMap((Map<?, ?>) store);
    return Collections.unmodifiableCollection((Collection<?>) store);
  }

  private static Object[] describeCollection(Collection<?> value) {
    if (value.getClass().getName().equals(KOTLIN_DEQUE)) return copy(KOTLIN_DEQUE, null);
    if (value instanceof Stack) return copy("Stack", null);
    if (value instanceof Vector) return copy("Vector", null);
    if (value instanceof CopyOnWriteArrayList) return copy("CopyOnWriteArrayList", null);
    if (value instanceof PriorityQueue) {
      return copy("PriorityQueue", ((PriorityQueue<?>) value).comparator());
    }
    if (value instanceof Queue) {
      boolean listed = value instanceof List || !(value instanceof Deque);
      return copy(listed ? "LinkedList" : "ArrayDeque", null);
    }
    if (value instanceof SortedSet) return copy("TreeSet", ((SortedSet<?>) value).comparator());
    if (value instanceof EnumSet) {
      EnumSet<?> some = value.isEmpty() ? EnumSet.complementOf((EnumSet<?>) value) : null;
      Class<?> type = enumOf(some == null ? value : some);
      if (type != null) return copy("EnumSet", type);
    }
    if (!(value instanceof Set)) return copy("ArrayList", null);
    return copy(
        value.getClass() == HashSet.class && keepsOrder(value) ? "HashSet" : "LinkedHashSet", null);
  }

  private static Object[] describeMap(Map<?, ?> value) {
    if (value instanceof SortedMap) return copy("TreeMap", ((SortedMap<?, ?>) value).comparator());
    if (value instanceof ConcurrentMap) return copy("ConcurrentHashMap", null);
    if (value instanceof Hashtable) return copy("Hashtable", null);
    if (value instanceof IdentityHashMap) return copy("IdentityHashMap", null);
    if (value instanceof EnumMap && !value.isEmpty())
      return copy("EnumMap", enumOf(value.keySet()));
    boolean hashed = value.getClass() == HashMap.class && keepsOrder(value.keySet());
    return copy(hashed ? "HashMap" : "LinkedHashMap", null);
  }

  private static Class<?> enumOf(Collection<?> constants) {
    return constants.isEmpty() ? null : ((Enum<?>) constants.iterator().next()).getDeclaringClass();
  }

  /** Whether a new hash table of these keys would list them in the same order. */
  private static boolean keepsOrder(Collection<?> keys) {
    Set<Object> again = new HashSet<>();
    for (Object key : keys) {
      if (!Scalars.isPlain(key)) return false;
      again.add(key);
    }
    return Arrays.equals(again.toArray(), keys.toArray());
  }

  private static Object[] copy(String kind, Object detail) {
    return new Object[] {kind, detail, false};
  }
}
