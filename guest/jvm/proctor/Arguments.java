package proctor;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** Converts the judge's values to declared types, or throws a Refusal. */
final class Arguments {
  /** Grows with each conversion that is not the natural one, to rank overloads. */
  long cost;

  private final Program program;

  Arguments(Program program) {
    this.program = program;
  }

  /** `variables` binds the type parameters of the class that `declared` was written in. */
  Object convert(Object value, Type declared, Map<Type, Type> variables)
      throws ReflectiveOperationException {
    Type type = resolve(declared, variables);
    Class<?> raw = erase(type, variables);
    Type[] parts = typeArguments(type, variables);
    if (raw == Optional.class) return Optional.ofNullable(convert(value, parts[0], variables));
    if (value == null && !raw.isPrimitive()) return null;
    Object result = null;
    if (raw == Object.class) {
      cost += 16;
      result = value;
    } else if (value instanceof List) {
      result = fromList((List<?>) value, type, raw, variables);
    } else if (value instanceof Map) {
      result = fromMap((Map<?, ?>) value, type, raw, variables);
    } else if (value != null) {
      result = Scalars.convert(value, raw);
      cost += Scalars.cost(value, raw);
    }
    if (result == null) {
      throw Refusal.ofCall(describe(value) + " does not fit " + raw.getSimpleName());
    }
    return result;
  }

  private Object fromList(List<?> items, Type type, Class<?> raw, Map<Type, Type> variables)
      throws ReflectiveOperationException {
    Type[] parts = typeArguments(type, variables);
    if (raw.isArray()) {
      cost++;
      Type element = type instanceof GenericArrayType
          ? ((GenericArrayType) type).getGenericComponentType()
          : raw.getComponentType();
      Object array = Array.newInstance(raw.getComponentType(), items.size());
      for (int i = 0; i < items.size(); i++) {
        Array.set(array, i, convert(items.get(i), element, variables));
      }
      return array;
    }
    if (raw == Map.Entry.class && items.size() == 2) {
      return new AbstractMap.SimpleEntry<>(
          convert(items.get(0), parts[0], variables), convert(items.get(1), parts[1], variables));
    }
    if (!Iterable.class.isAssignableFrom(raw)) {
      return Results.isUsers(raw) || Results.isKotlinTuple(raw)
          ? construct(items, raw, bind(raw, parts, variables))
          : null;
    }
    cost += raw == List.class ? 0 : 2;
    Collection<Object> collection = create(raw, Collection.class, ArrayList.class,
        LinkedHashSet.class, LinkedList.class, TreeSet.class);
    if (collection == null) return null;
    for (Object item : items) {
      Object converted = convert(item, parts[0], variables);
      try {
        collection.add(converted);
      } catch (RuntimeException unfit) {
        return null;
      }
    }
    return collection;
  }

  private Object fromMap(Map<?, ?> entries, Type type, Class<?> raw, Map<Type, Type> variables)
      throws ReflectiveOperationException {
    Type[] parts = typeArguments(type, variables);
    if (!Map.class.isAssignableFrom(raw)) {
      if (!Results.isUsers(raw)) return null;
      Map<Type, Type> bound = bind(raw, parts, variables);
      Object constructed = construct(entries, raw, bound);
      return constructed != null ? constructed : populate(entries, raw, bound);
    }
    Map<Object, Object> map = create(raw, Map.class, LinkedHashMap.class, TreeMap.class);
    if (map == null) return null;
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      Object key = Scalars.key(entry.getKey(), erase(parts[0], variables));
      map.put(convert(key, parts[0], variables), convert(entry.getValue(), parts[1], variables));
    }
    return map;
  }

  /** Through the constructor that fits best: by position from a list, by name from a map. */
  private Object construct(Object value, Class<?> raw, Map<Type, Type> variables)
      throws ReflectiveOperationException {
    if (raw.isEnum() || Modifier.isAbstract(raw.getModifiers())) return null;
    Invocation best = null;
    Refusal refusal = null;
    for (Constructor<?> constructor : raw.getDeclaredConstructors()) {
      List<?> values =
          value instanceof Map ? byName((Map < ?, ? >) value, constructor) : (List<?>) value;
      if (values == null || constructor.isSynthetic()) continue;
      try {
        Invocation candidate = new Invocation(program, constructor, values, variables);
        if (best == null || candidate.cost < best.cost) best = candidate;
      } catch (Refusal unfit) {
        refusal = unfit;
      }
    }
    if (best == null && refusal != null) throw refusal;
    if (best == null) return null;
    cost += 4 + best.cost;
    return best.invoke(null);
  }

  /** Null unless the constructor has a parameter for every key. */
  private static List<Object> byName(Map<?, ?> entries, Constructor<?> constructor) {
    List<Object> values = new ArrayList<>();
    int matched = 0;
    int given = 0;
    for (Parameter parameter : constructor.getParameters()) {
      Object key = Scalars.findName(entries.keySet(), parameter.getName());
      values.add(key == null ? null : entries.get(key));
      if (key == null) continue;
      matched++;
      given = values.size();
    }
    return matched == entries.size() ? values.subList(0, given) : null;
  }

  /** Through a constructor without parameters, and the fields. */
  private Object populate(Map<?, ?> entries, Class<?> raw, Map<Type, Type> variables)
      throws ReflectiveOperationException {
    Map<String, Field> fields = new HashMap<>();
    for (Field field : Results.fields(raw)) fields.put(field.getName(), field);
    Object object = create(raw, Object.class);
    if (object == null) return null;
    cost += 4;
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      Field field = fields.get(Scalars.findName(fields.keySet(), String.valueOf(entry.getKey())));
      if (field == null) {
        throw Refusal.ofCall(raw.getSimpleName() + " has no field named " + entry.getKey());
      }
      try {
        field.set(object, convert(entry.getValue(), field.getGenericType(), variables));
      } catch (IllegalAccessException ofRecord) {
        return null;
      }
    }
    return object;
  }

  /** A new instance of the first usual class that fits `raw`, or else of `raw`; null if neither. */
  @SuppressWarnings("unchecked")
  private static <T> T create(Class<?> raw, Class<? super T> kind, Class<?>... usual)
      throws ReflectiveOperationException {
    Class<?> chosen = raw;
    for (int i = usual.length - 1; i >= 0; i--) {
      if (raw.isAssignableFrom(usual[i])) chosen = usual[i];
    }
    try {
      Constructor<?> constructor = chosen.getDeclaredConstructor();
      boolean usable = kind.isAssignableFrom(chosen) && constructor.trySetAccessible();
      return usable ? (T) constructor.newInstance() : null;
    } catch (NoSuchMethodException | InstantiationException unusable) {
      return null;
    }
  }

  private static Map<Type, Type> bind(Class<?> raw, Type[] parts, Map<Type, Type> variables) {
    Map<Type, Type> bound = new HashMap<>(variables);
    Type[] parameters = raw.getTypeParameters();
    for (int i = 0; i < parameters.length && i < parts.length; i++) {
      bound.put(parameters[i], parts[i]);
    }
    return bound;
  }

  private static Type resolve(Type type, Map<Type, Type> variables) {
    if (type instanceof WildcardType) {
      return resolve(((WildcardType) type).getUpperBounds()[0], variables);
    }
    if (!(type instanceof TypeVariable)) return type;
    Type bound = variables.get(type);
    return bound != null ? bound : resolve(((TypeVariable<?>) type).getBounds()[0], variables);
  }

  private static Class<?> erase(Type type, Map<Type, Type> variables) {
    if (type instanceof Class) return (Class<?>) type;
    if (type instanceof ParameterizedType) {
      return (Class<?>) ((ParameterizedType) type).getRawType();
    }
    if (!(type instanceof GenericArrayType)) return erase(resolve(type, variables), variables);
    Class<?> element = erase(((GenericArrayType) type).getGenericComponentType(), variables);
    return Array.newInstance(element, 0).getClass();
  }

  /** At least two; Object stands in for those that a raw type lacks. */
  private static Type[] typeArguments(Type type, Map<Type, Type> variables) {
    Type[] written = type instanceof ParameterizedType
        ? ((ParameterizedType) type).getActualTypeArguments()
        : new Type[0];
    Type[] parts = new Type[Math.max(2, written.length)];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = i < written.length ? resolve(written[i], variables) : Object.class;
    }
    return parts;
  }

  private static String describe(Object value) {
    if (value instanceof List) return "a list of " + ((List<?>) value).size();
    if (value instanceof Map) return "a map";
    return value instanceof String ? "a string" : String.valueOf(value);
  }
}
