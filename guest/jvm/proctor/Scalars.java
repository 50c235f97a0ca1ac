package proctor;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Converts numbers, strings and booleans to declared types, without loss of an integer. */
final class Scalars {
  private static final List<Class<?>> NUMBERS_BY_PREFERENCE = List.of(int.class, Integer.class,
      long.class, Long.class, BigInteger.class, double.class, Double.class);

  private Scalars() {}

  /** Null where the value does not fit. */
  static Object convert(Object value, Class<?> type) {
    if (type.isInstance(value)) return value;
    if (value instanceof Boolean) return type == boolean.class ? value : null;
    if (value instanceof Number) return fromNumber((Number) value, type);
    return value instanceof String ? fromString((String) value, type) : null;
  }

  static int cost(Object value, Class<?> type) {
    if (value instanceof Double) return type == double.class ? 0 : type == Double.class ? 1 : 8;
    if (!(value instanceof Number)) return type == String.class || type == boolean.class ? 0 : 2;
    int preference = NUMBERS_BY_PREFERENCE.indexOf(type);
    return preference < 0 ? 8 : preference;
  }

  /** JSON has only strings for keys, so one is read as whatever the map declares. */
  static Object key(Object key, Class<?> type) {
    if (!(key instanceof String)) return key;
    if (type == Boolean.class && (key.equals("true") || key.equals("false"))) {
      return key.equals("true");
    }
    try {
      return Number.class.isAssignableFrom(type) ? new BigDecimal((String) key) : key;
    } catch (NumberFormatException notANumber) {
      return key;
    }
  }

  /** The name itself, or else one that differs only in letter case and punctuation, or null. */
  static Object findName(Collection<?> names, String wanted) {
    if (names.contains(wanted)) return wanted;
    for (Object name : names) {
      if (letters(String.valueOf(name)).equalsIgnoreCase(letters(wanted))) return name;
    }
    return null;
  }

  private static String letters(String name) {
    StringBuilder letters = new StringBuilder();
    for (char next : name.toCharArray()) {
      if (Character.isLetterOrDigit(next)) letters.append(next);
    }
    return letters.toString();
  }

  private static Object fromNumber(Number number, Class<?> type) {
    if (type == int.class&& number instanceof Integer) return number;
    if (type == double.class || type == Double.class) return number.doubleValue();
    if (type == float.class || type == Float.class) return number.floatValue();
    boolean isLong = type == long.class || type == Long.class;
    if (isLong && (number instanceof Integer || number instanceof Long)) return number.longValue();
    try {
      BigDecimal exact = new BigDecimal(number.toString());
      if (isLong) return exact.longValueExact();
      if (type == int.class || type == Integer.class) return exact.intValueExact();
      if (type == short.class || type == Short.class) return exact.shortValueExact();
      if (type == byte.class || type == Byte.class) return exact.byteValueExact();
      if (type == BigInteger.class) return exact.toBigIntegerExact();
      return type == BigDecimal.class ? exact : null;
    } catch (ArithmeticException | NumberFormatException inexact) {
      return null;
    }
  }

  private static Object fromString(String text, Class<?> type) {
    if (type == char.class || type == Character.class) {
      return text.length() == 1 ? text.charAt(0) : null;
    }
    if (type == char[].class) return text.toCharArray();
    if (type == StringBuilder.class) return new StringBuilder(text);
    if (type.isEnum()) {
      Object[] constants = type.getEnumConstants();
      List<String> names = new ArrayList<>();
      for (Object constant : constants) names.add(((Enum<?>) constant).name());
      int index = names.indexOf(findName(names, text));
      return index < 0 ? null : constants[index];
    }
    if (!type.getName().startsWith("java.time.")) return null;
    try {
      return type.getMethod("parse", CharSequence.class).invoke(null, text);
    } catch (ReflectiveOperationException malformed) {
      return null;
    }
  }
}
