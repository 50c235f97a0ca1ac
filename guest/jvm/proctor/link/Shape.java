package proctor.link;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** How the state of a mirror is read as a row of items, and put back. */
enum Shape {
  ARRAY,
  PRIMITIVES,
  COLLECTION,
  /** Keys and values in turn. */
  MAP,
  /** An object of a trusted class, by its fields. */
  FIELDS,
  /** One of the JDK's holders of a single value. */
  CELL;

  private static final ClassValue<Field[]> INSTANCE_FIELDS = new ClassValue<>() {
    @Override
    protected Field[] computeValue(Class<?> type) {
      List<Field> fields = new ArrayList<>();
      for (boolean all = isOpenStruct(type); type != null && (all || !Types.isOfJdk(type));
          type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          if (Modifier.isStatic(field.getModifiers())) continue;
          field.setAccessible(true);
          fields.add(field);
        }
      }
      return fields.toArray(new Field[0]);
    }
  };

  /** Those that a class has beyond the JDK's closed classes, in the order of their declaration. */
  static Field[] fields(Class<?> type) {
    return INSTANCE_FIELDS.get(type);
  }

  /** One of the JDK's classes that are nothing but public fields, as java.awt.Point is. */
  static boolean isOpenStruct(Class<?> type) {
    if (!Types.isOfJdk(type) || Types.isClosed(type) || !Modifier.isPublic(type.getModifiers()))
      return false;
    boolean hasState = false;
    for (; type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (Modifier.isStatic(field.getModifiers())) continue;
        if (field.getModifiers() != Modifier.PUBLIC || !field.getType().isPrimitive()) return false;
        hasState = true;
      }
    }
    return hasState;
  }

  /** An empty holder for CELL, by the name of its class, or null. */
  static Object cell(String name) {
    switch (name) {
      case "java.lang.StringBuilder":
        return new StringBuilder();
      case "java.lang.StringBuffer":
        return new StringBuffer();
      case "java.util.BitSet":
        return new BitSet();
      case "java.util.Date":
        return new Date();
      case "java.util.concurrent.atomic.AtomicBoolean":
        return new AtomicBoolean();
      case "java.util.concurrent.atomic.AtomicInteger":
        return new AtomicInteger();
      case "java.util.concurrent.atomic.AtomicLong":
        return new AtomicLong();
      case "java.util.concurrent.atomic.AtomicReference":
        return new AtomicReference<>();
      default:
        return null;
    }
  }

  Object[] items(Object store) throws IllegalAccessException {
    if (this == ARRAY) {
      return Arrays.copyOf((Object[]) store, Array.getLength(store), Object[].class);
    }
    if (this == PRIMITIVES) return new Object[] {Packing.pack(store)};
    if (this == COLLECTION) return ((Collection<?>) store).toArray();
    if (this == CELL) return new Object[] {content(store)};
    List<Object> items = new ArrayList<>();
    if (this == MAP) {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) store).entrySet()) {
        items.add(entry.getKey());
        items.add(entry.getValue());
      }
    } else {
      for (Field field : fields(store.getClass())) items.add(field.get(store));
    }
    return items.toArray();
  }

  @SuppressWarnings("unchecked")
  void fill(Object store, Object[] items) throws IllegalAccessException {
    if (this == ARRAY) {
      System.arraycopy(items, 0, store, 0, items.length);
    } else if (this == PRIMITIVES) {
      Packing.unpack(items[0], store);
    } else if (this == COLLECTION) {
      fillCollection((Collection<Object>) store, items);
    } else if (this == MAP) {
      fillMap((Map<Object, Object>) store, items);
    } else if (this == FIELDS) {
      Field[] fields = fields(store.getClass());
      for (int i = 0; i < fields.length; i++) fields[i].set(store, items[i]);
    } else {
      fillCell(store, items[0]);
    }
  }

  /** Whether filling it hashes or compares its items, which must then be complete. */
  boolean looksAtItems(Object store) {
    return this == MAP || store instanceof Set
        || store instanceof Queue && !(store instanceof List);
  }

  /** A list of the same length is set in place, since it may be of fixed size, or in a loop. */
  private static void fillCollection(Collection<Object> store, Object[] items) {
    if (store instanceof List && store.size() == items.length) {
      var places = ((List<Object>) store).listIterator();
      for (Object item : items) {
        if (places.next() != item) places.set(item);
      }
      return;
    }
    // The view of a map's keys can only lose items.
    if (store instanceof Set && items.length < store.size()) {
      store.retainAll(Arrays.asList(items));
      if (Arrays.equals(store.toArray(), items)) return;
    }
    store.clear();
    store.addAll(Arrays.asList(items));
  }

  private static void fillMap(Map<Object, Object> store, Object[] items) {
    Iterator<Object> keys = store.keySet().iterator();
    boolean sameKeys = 2 * store.size() == items.length;
    for (int i = 0; sameKeys && keys.hasNext(); i += 2) sameKeys = isSame(keys.next(), items[i]);
    if (!sameKeys) store.clear();
    for (int i = 0; i < items.length; i += 2) store.put(items[i], items[i + 1]);
  }

  /** Runs no code of the user's. */
  static boolean isSame(Object one, Object other) {
    return one == other || Scalars.isPlain(one) && one.equals(other);
  }

  private static Object content(Object cell) {
    if (cell instanceof CharSequence) return cell.toString();
    if (cell instanceof BitSet) return Packing.pack(((BitSet) cell).toByteArray());
    if (cell instanceof Date) return ((Date) cell).getTime();
    if (cell instanceof AtomicBoolean) return ((AtomicBoolean) cell).get();
    if (cell instanceof Number) return ((Number) cell).longValue();
    return ((AtomicReference<?>) cell).get();
  }

  @SuppressWarnings("unchecked")
  private static void fillCell(Object cell, Object content) {
    if (cell instanceof StringBuilder) {
      ((StringBuilder) cell).replace(0, Integer.MAX_VALUE, (String) content);
    } else if (cell instanceof StringBuffer) {
      ((StringBuffer) cell).replace(0, Integer.MAX_VALUE, (String) content);
    } else if (cell instanceof BitSet) {
      ((BitSet) cell).clear();
      ((BitSet) cell).or(BitSet.valueOf((ByteBuffer) content));
    } else if (cell instanceof Date) {
      ((Date) cell).setTime((Long) content);
    } else if (cell instanceof AtomicBoolean) {
      ((AtomicBoolean) cell).set((Boolean) content);
    } else if (cell instanceof AtomicInteger) {
      ((AtomicInteger) cell).set(((Long) content).intValue());
    } else if (cell instanceof AtomicLong) {
      ((AtomicLong) cell).set((Long) content);
    } else {
      ((AtomicReference<Object>) cell).set(content);
    }
  }
}
