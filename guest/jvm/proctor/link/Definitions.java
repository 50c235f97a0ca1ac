package proctor.link;

import java.io.Serializable;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.BaseStream;

/**
 * Decides how an object crosses, and makes it again from the parts that describe it. The first part
 * is a kind. An object crosses as an immutable value, as a mirror, or else as a handle.
 */
final class Definitions {
  private final Side side;
  private final Types types;
  private final Throwables throwables;

  Definitions(Side side) {
    this.side = side;
    types = side.types;
    throwables = new Throwables(side);
  }

  /** Null for an object that has an identity. */
  Object[] immutable(Object value) throws ReflectiveOperationException {
    Class<?> type = value.getClass();
    if (value instanceof Class) return describeClass((Class<?>) value);
    boolean ofSolution = types.role(type).equals("solution") && !type.isAnonymousClass();
    Object[] parts = ofSolution ? null : Immutables.describe(value);
    if (parts != null) return parts;
    if (value instanceof Enum) {
      Class<?> owner = ((Enum<?>) value).getDeclaringClass();
      return types.isCommon(owner) ? parts("enum", owner, ((Enum<?>) value).name()) : null;
    }
    if (!isTrusted(type)) return null;
    if (Types.singleton(type) == value) return parts("singleton", type);
    if (!Types.isRecord(type)) return null;
    Object[] fields = Shape.FIELDS.items(value);
    parts = Arrays.copyOf(parts("record", type), 2 + fields.length);
    System.arraycopy(fields, 0, parts, 2, fields.length);
    return parts;
  }

  Object fromParts(Object[] parts) throws ReflectiveOperationException {
    switch ((String) parts[0]) {
      case "class":
        return types.named((String) parts[1]);
      case "arrays":
        return Array.newInstance((Class<?>) parts[1], 0).getClass();
      case "view":
        return side.standIns.classFor((String) parts[1]);
      case "enum":
        if (!types.isCommon((Class<?>) parts[1])) throw new Broken("an enum is the tests' own");
        return types.constant((Class<?>) parts[1], (String) parts[2]);
      case "singleton":
        return Types.singleton(trusted(parts[1]));
      case "record":
        return record(trusted(parts[1]), Arrays.copyOfRange(parts, 2, parts.length));
      default:
        return Immutables.create(parts);
    }
  }

  /** Null unless the object crosses as a mirror, whose copy is of the `declared` type. */
  Shape shapeOf(Object value, Class<?> declared) {
    Class<?> type = value.getClass();
    if (type.isArray()) return value instanceof Object[] ? Shape.ARRAY : Shape.PRIMITIVES;
    if (value instanceof Enum || value instanceof Throwable) return null;
    if (Types.isOfJdk(type) && Shape.cell(type.getName()) != null) return Shape.CELL;
    if (Shape.isOpenStruct(type)) return Shape.FIELDS;
    boolean container = value instanceof Collection || value instanceof Map;
    if (container && !types.role(type).equals("support")) {
      boolean copied = isPlainContainer(value) && !(value instanceof BlockingQueue)
          && Containers.copyIs(declared, value);
      return !copied ? null : value instanceof Map ? Shape.MAP : Shape.COLLECTION;
    }
    return isTrusted(type) && !Types.isRecord(type) && isData(type) ? Shape.FIELDS : null;
  }

  Object[] describe(Object value, Shape shape) throws ReflectiveOperationException {
    Class<?> type = value.getClass();
    if (type.isArray()) return parts("array", type.getComponentType(), Array.getLength(value));
    if (shape == Shape.CELL) return parts("cell", type.getName());
    if (shape == Shape.FIELDS) return parts("fields", type);
    if (shape != null) {
      Object[] copy = Containers.describe(value);
      return parts("container", copy[0], copy[1], copy[2]);
    }
    if (value instanceof Throwable) return throwables.describe((Throwable) value);
    if (types.role(type).equals("solution")) return parts("handle", type);
    if (value instanceof BaseStream) return Lazy.describe((BaseStream<?, ?>) value);
    if (value instanceof CompletableFuture) return Lazy.describe((CompletableFuture<?>) value);
    return parts("stand-in", side.standIns.view(type));
  }

  Object create(Table.Entry entry, Object[] parts) throws ReflectiveOperationException {
    switch ((String) parts[0]) {
      case "array":
        Class<?> component = (Class<?>) parts[1];
        return mirror(entry, component.isPrimitive() ? Shape.PRIMITIVES : Shape.ARRAY,
            Containers.array(component, (Integer) parts[2]));
      case "cell":
        return mirror(entry, Shape.CELL, Shape.cell((String) parts[1]));
      case "fields":
        if (!Shape.isOpenStruct((Class<?>) parts[1]) && !isData(trusted(parts[1])))
          throw new Broken("an object is no data");
        return mirror(entry, Shape.FIELDS, types.allocate((Class<?>) parts[1]));
      case "container":
        Object store = Containers.create((String) parts[1], parts[2]);
        mirror(entry, store instanceof Map ? Shape.MAP : Shape.COLLECTION, store);
        return (Boolean) parts[3] ? Containers.frozen(store) : store;
      case "throwable":
        return throwables.create(entry, parts);
      case "handle":
        return standIn(entry, (Class<?>) parts[1]);
      case "stand-in":
        return standIn(entry, side.standIns.classFor((String) parts[1]));
      default:
        return Lazy.create(side, parts);
    }
  }

  Object standIn(Table.Entry entry, Class<?> type) throws ReflectiveOperationException {
    boolean forwards = types.program.isStub(type) || side.standIns.original(type) != null;
    if (!forwards || Enum.class.isAssignableFrom(type)) throw new Broken("a handle has no stub");
    entry.isStandIn = true;
    return types.allocate(type);
  }

  private Object[] describeClass(Class<?> type) {
    if (type.isArray()) return parts("arrays", type.getComponentType());
    if (types.isCommon(type)) return parts("class", type.getName());
    String original = side.standIns.original(type);
    if (original != null)
      return parts("class", original.contains("/") ? "java.lang.Object" : original);
    if (type.isInterface()) return parts("class", "java.lang.Object");
    return parts("view", side.standIns.view(type));
  }

  /** A collection that is no more than its items: a library's, or a nameless subclass of one. */
  private boolean isPlainContainer(Object value) {
    Class<?> type = value.getClass();
    for (; type.getClassLoader() == types.program; type = type.getSuperclass()) {
      if (!type.isAnonymousClass()) return false;
      for (Class<?> each : type.getInterfaces()) {
        if (each.getClassLoader() == types.program) return false;
      }
    }
    return true;
  }

  /** Both processes have the real class, and may read its fields. */
  boolean isTrusted(Class<?> type) {
    if (Types.isOfJdk(type) || Types.isClosed(type) || !types.isCommon(type)) return false;
    return !type.isArray() && !types.role(type).equals("solution");
  }

  private Class<?> trusted(Object type) {
    if (!isTrusted((Class<?>) type)) throw new Broken("a class cannot be copied");
    return (Class<?>) type;
  }

  /** Any class of the support files, or a library's that is told by its content. */
  private boolean isData(Class<?> type) {
    Class<?> top = type;
    while (top != null && isTrusted(top)) top = top.getSuperclass();
    if (top != Object.class && top != Number.class) return false;
    if (types.role(type).equals("support")) return true;
    if (type.getName().startsWith("kotlin.jvm.internal.")) return false;
    try {
      if (type.getMethod("equals", Object.class).getDeclaringClass() != Object.class) return true;
    } catch (NoSuchMethodException anInterface) {
      return false;
    }
    List<Class<?>> markers = List.of(Serializable.class, Comparable.class, Iterable.class);
    return Modifier.isPublic(type.getModifiers()) && type.getSuperclass() == Object.class
        && markers.containsAll(Arrays.asList(type.getInterfaces()));
  }

  private static Object record(Class<?> type, Object[] values) throws ReflectiveOperationException {
    if (!Types.isRecord(type)) throw new Broken("a class is no record");
    Field[] fields = Shape.fields(type);
    Class<?>[] parameters = new Class<?>[fields.length];
    for (int i = 0; i < fields.length; i++) parameters[i] = fields[i].getType();
    Constructor<?> canonical = type.getDeclaredConstructor(parameters);
    canonical.setAccessible(true);
    return canonical.newInstance(values);
  }

  private static Object mirror(Table.Entry entry, Shape shape, Object store) {
    if (store == null) throw new Broken("a mirror is of no known class");
    entry.shape = shape;
    entry.store = store;
    return store;
  }

  private static Object[] parts(Object... parts) {
    return parts;
  }
}
