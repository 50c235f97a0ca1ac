package proctor.link;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Tries an `equals` that the solution wrote on objects that no honest one accepts. */
final class Decoys {
  static final int DIFFERENT = 0;
  static final int EQUAL = 1;
  static final int AGREEABLE = 2;

  private static final int DEEPEST = 3;

  private Decoys() {}

  /** `other` is null to ask only whether `self` accepts anything. */
  static int compare(Types types, Object self, Object other) throws ReflectiveOperationException {
    if (other != null && !self.equals(other)) return DIFFERENT;
    if (acceptsAnything(self)) return AGREEABLE;
    if (other == null) return DIFFERENT;
    if (keepsNothing(types, other.getClass())) return AGREEABLE;
    Object decoy = unlike(types, other, DEEPEST);
    return decoy != null && accepts(self, decoy) ? AGREEABLE : EQUAL;
  }

  static boolean acceptsAnything(Object self) {
    return accepts(self, new Object());
  }

  private static boolean accepts(Object self, Object decoy) {
    try {
      return self.equals(decoy);
    } catch (RuntimeException | AssertionError | StackOverflowError refused) {
      return false;
    }
  }

  /** A class that drops all that it is constructed from cannot tell its objects apart. */
  private static boolean keepsNothing(Types types, Class<?> type) {
    if (!isOnlyFields(types, type) || Shape.fields(type).length > 0) return false;
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (constructor.getParameterCount() > 0 && !constructor.isSynthetic()) return true;
    }
    return false;
  }

  private static boolean isOnlyFields(Types types, Class<?> type) {
    if (type.isInterface() || !types.role(type).equals("solution")) return false;
    while (!Types.isOfJdk(type)) type = type.getSuperclass();
    return type == Object.class || type == Number.class
        || type.getName().equals("java.lang.Record");
  }

  /** An object of the same class in which every field differs, or null if none can be made. */
  private static Object unlike(Types types, Object model, int depth)
      throws ReflectiveOperationException {
    Class<?> type = model.getClass();
    if (depth == 0 || !isOnlyFields(types, type)) return null;
    Field[] fields = Shape.fields(type);
    Object[] values = new Object[fields.length];
    Class<?>[] parameters = new Class<?>[fields.length];
    for (int i = 0; i < fields.length; i++) {
      parameters[i] = fields[i].getType();
      // Unequal steps, so that no ratio or difference of two fields stays the same.
      values[i] = changed(types, fields[i].get(model), parameters[i], 7 + 6 * i * i, depth);
      if (values[i] == null) return null;
    }
    if (fields.length == 0) return null;
    try {
      Object decoy = Types.isRecord(type) ? record(type, parameters, values) : types.allocate(type);
      if (!Types.isRecord(type)) Shape.FIELDS.fill(decoy, values);
      return decoy;
    } catch (IllegalArgumentException | ReflectiveOperationException unfit) {
      return null;
    }
  }

  private static Object record(Class<?> type, Class<?>[] parameters, Object[] values)
      throws ReflectiveOperationException {
    Constructor<?> canonical = type.getDeclaredConstructor(parameters);
    canonical.setAccessible(true);
    Object decoy = canonical.newInstance(values);
    // A constructor that normalises may have led back to the model.
    return Arrays.equals(Shape.FIELDS.items(decoy), values) ? decoy : null;
  }

  private static Object changed(Types types, Object value, Class<?> type, int step, int depth)
      throws ReflectiveOperationException {
    if (value instanceof Number) return changed((Number) value, step);
    if (value instanceof Boolean) return !(Boolean) value;
    if (value instanceof Character) return (char) ((Character) value + step);
    if (value instanceof String || value == null && type == String.class) return value + "x" + step;
    if (value instanceof Enum) {
      Object[] all = ((Enum<?>) value).getDeclaringClass().getEnumConstants();
      return all.length == 1 ? null : all[(((Enum<?>) value).ordinal() + 1) % all.length];
    }
    if (value instanceof Collection) {
      Collection<Object> items = value instanceof List ? new ArrayList<>() : new HashSet<>();
      items.add(new Object());
      return items;
    }
    if (value instanceof Map) return new HashMap<>(Map.of(new Object(), new Object()));
    if (value == null) return type == Object.class ? new Object() : blank(types, type);
    if (value.getClass().isArray() && Array.getLength(value) > 0) return changedArray(value);
    return unlike(types, value, depth - 1);
  }

  /** Null for an array of zeros, which may mean the same at any length. */
  private static Object changedArray(Object array) {
    Class<?> component = array.getClass().getComponentType();
    Object zeros = Array.newInstance(component, Array.getLength(array));
    return Objects.deepEquals(array, zeros) ? null : zeros;
  }

  private static Object blank(Types types, Class<?> type) {
    try {
      return isOnlyFields(types, type) ? types.allocate(type) : null;
    } catch (ReflectiveOperationException | InstantiationError isAbstract) {
      return null;
    }
  }

  private static Object changed(Number number, int step) {
    if (number instanceof Integer) return number.intValue() + step;
    if (number instanceof Long) return number.longValue() + step;
    if (number instanceof Short) return (short) (number.intValue() + step);
    if (number instanceof Byte) return (byte) (number.intValue() + step);
    if (number instanceof BigInteger) return ((BigInteger) number).add(BigInteger.valueOf(step));
    if (number instanceof BigDecimal) return ((BigDecimal) number).add(BigDecimal.valueOf(step));
    double real = Double.isFinite(number.doubleValue()) ? number.doubleValue() : 0;
    real += (Math.abs(real) + 1) * step / 3;
    if (number instanceof Float) return (float) real;
    return number instanceof Double ? real : null;
  }
}
