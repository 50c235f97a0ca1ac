package proctor;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.BaseStream;

/** Turns what a solution returned into JSON's kinds of value, by its structure alone. */
final class Results {
  private static final int DEEPEST = 1000;
  private static final List<String> UNSIGNED =
      List.of("kotlin.UByte", "kotlin.UShort", "kotlin.UInt", "kotlin.ULong");

  private final Encoder out = new Encoder();

  private Results() {}

  /** The event that carries `result`. A lazy result that throws counts as the call throwing. */
  static byte[] frame(Object result) throws ReflectiveOperationException {
    Results results = new Results();
    try {
      results.list(Arrays.asList("value", result).iterator(), 0);
    } catch (Refusal refusal) {
      throw refusal;
    } catch (RuntimeException | StackOverflowError error) {
      throw new InvocationTargetException(error);
    }
    return results.out.finish();
  }

  static boolean isUsers(Class<?> type) {
    return type.getClassLoader() instanceof Program;
  }

  static boolean isKotlinTuple(Class<?> type) {
    return type.getName().equals("kotlin.Pair") || type.getName().equals("kotlin.Triple");
  }

  /** The instance fields that the user wrote, the inherited ones first. */
  static List<Field> fields(Class<?> type) {
    if (type == null || !isUsers(type) && !isKotlinTuple(type)) return new ArrayList<>();
    List<Field> fields = fields(type.getSuperclass());
    for (Field field : type.getDeclaredFields()) {
      boolean unwanted = (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) != 0;
      if (unwanted || field.isSynthetic() || field.getName().endsWith("$delegate")) continue;
      field.setAccessible(true);
      fields.add(field);
    }
    return fields;
  }

  private void write(Object value, int depth) throws ReflectiveOperationException {
    if (depth > DEEPEST) throw Refusal.ofResult("is nested more than " + DEEPEST + " deep");
    if (value == null || value instanceof Boolean || value instanceof String) {
      out.plain(value);
    } else if (value instanceof Number && !isUsers(value.getClass())) {
      number((Number) value);
    } else if (value instanceof Iterable) {
      list(((Iterable<?>) value).iterator(), depth);
    } else if (value instanceof Map) {
      out.put('{');
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        entry(entry.getKey(), entry.getValue(), depth);
      }
      out.put('0');
    } else if (value.getClass().isArray()) {
      out.fill(out.open('['), Array.getLength(value));
      for (int i = 0; i < Array.getLength(value); i++) item(Array.get(value, i), depth);
    } else {
      Object simpler = simplify(value);
      if (simpler != value) {
        write(simpler, depth);
      } else if (value instanceof Iterator) {
        list((Iterator<?>) value, depth);
      } else if (isUsers(value.getClass()) && !(value instanceof Throwable)) {
        out.put('{');
        for (Field field : fields(value.getClass())) {
          entry(field.getName(), field.get(value), depth);
        }
        out.put('0');
      } else {
        out.text('?', "<" + value.getClass().getName() + ">");
      }
    }
  }

  /** What a wrapper stands for, or the value itself. */
  private static Object simplify(Object value) throws ReflectiveOperationException {
    if (value instanceof Character || value instanceof CharSequence) return value.toString();
    if (value instanceof Enum) return ((Enum<?>) value).name();
    if (value instanceof Optional) return ((Optional<?>) value).orElse(null);
    if (value instanceof OptionalInt) return ((OptionalInt) value).stream().boxed().findAny();
    if (value instanceof OptionalLong) return ((OptionalLong) value).stream().boxed().findAny();
    if (value instanceof OptionalDouble) return ((OptionalDouble) value).stream().boxed().findAny();
    if (value instanceof BaseStream) return ((BaseStream<?, ?>) value).iterator();
    if (value instanceof Map.Entry) {
      return Arrays.asList(((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue());
    }
    Class<?> type = value.getClass();
    if (type.getName().startsWith("java.time.")) {
      // Its toString leaves out seconds that are zero.
      boolean dateTime = value instanceof LocalDateTime;
      return dateTime ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format((LocalDateTime) value)
                      : value.toString();
    }
    if (type.getName().equals("kotlin.Unit")) return null;
    if (UNSIGNED.contains(type.getName())) return new BigInteger(value.toString());
    if (isKotlinTuple(type)) {
      List<Object> parts = new ArrayList<>();
      for (Field field : fields(type)) parts.add(field.get(value));
      return parts;
    }
    Class<?> sequence = supertype(type, "kotlin.sequences.Sequence");
    return sequence == null ? value : sequence.getMethod("iterator").invoke(value);
  }

  private static Class<?> supertype(Class<?> type, String name) {
    if (type == null || type.getName().equals(name)) return type;
    for (Class<?> implemented : type.getInterfaces()) {
      Class<?> found = supertype(implemented, name);
      if (found != null) return found;
    }
    return supertype(type.getSuperclass(), name);
  }

  private void number(Number number) {
    if (number instanceof Integer || number instanceof Long) {
      out.integer(number.longValue());
    } else if (number instanceof Double) {
      out.real(number.doubleValue());
    } else if (number instanceof Float) {
      // By its digits, so that 0.1f is 0.1.
      out.real(Double.parseDouble(number.toString()));
    } else if (number instanceof BigInteger) {
      out.integer((BigInteger) number);
    } else {
      BigDecimal exact = new BigDecimal(number.toString());
      if (exact.scale() <= 0 || exact.stripTrailingZeros().scale() <= 0) {
        out.integer(exact.toBigInteger());
      } else {
        out.real(exact.doubleValue());
      }
    }
  }

  private void list(Iterator<?> items, int depth) throws ReflectiveOperationException {
    int place = out.open('[');
    int count = 0;
    for (; items.hasNext(); count++) item(items.next(), depth);
    out.fill(place, count);
  }

  private void entry(Object key, Object value, int depth) throws ReflectiveOperationException {
    item(key instanceof Enum ? ((Enum<?>) key).name() : String.valueOf(key), depth);
    item(value, depth);
  }

  private void item(Object value, int depth) throws ReflectiveOperationException {
    out.countItem();
    write(value, depth + 1);
  }
}
