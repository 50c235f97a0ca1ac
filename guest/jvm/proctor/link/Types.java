package proctor.link;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import proctor.Program;

/** Classes and members by name, and whose they are. */
final class Types {
  /** The other process can neither name objects of these classes into being, nor borrow one. */
  private static final String[] CLOSED = {"proctor.", "org.junit.", "org.assertj.",
      "net.bytebuddy.", "kotlin.reflect.jvm.", "java.lang.reflect.", "java.lang.invoke.",
      "java.lang.ClassLoader", "java.lang.Module", "java.security.", "sun.", "jdk."};
  private static final Class<?>[] PRIMITIVES = {boolean.class, byte.class, char.class, short.class,
      int.class, long.class, float.class, double.class, void.class};
  private static final int ENUM = 0x4000;

  final Program program;
  private final Map<String, Executable> executables = new ConcurrentHashMap<>();
  private final Map<Class<?>, Object[]> constants = new HashMap<>();
  private final Map<Class<?>, Constructor<?>> allocators = new ConcurrentHashMap<>();

  Types(Program program) {
    this.program = program;
  }

  static boolean isOfJdk(Class<?> type) {
    return type.getModule().isNamed();
  }

  static boolean isClosed(Class<?> type) {
    for (String start : CLOSED) {
      if (type.getName().startsWith(start)) return true;
    }
    return false;
  }

  static boolean isRecord(Class<?> type) {
    return type.getSuperclass() != null
        && type.getSuperclass().getName().equals("java.lang.Record");
  }

  /** A lambda's class, which has no name that could be looked up. */
  static boolean isHidden(Class<?> type) {
    return type.getName().indexOf('/') >= 0;
  }

  static String descriptor(Executable executable) {
    StringBuilder text = new StringBuilder("(");
    for (Class<?> type : executable.getParameterTypes()) text.append(descriptor(type));
    boolean isMethod = executable instanceof Method;
    return text + ")" + (isMethod ? descriptor(((Method) executable).getReturnType()) : "V");
  }

  static String internalName(Class<?> type) {
    return type.getName().replace('.', '/');
  }

  /** "solution", "support" or "tests"; "" for a class of a library, a lambda or a stand-in. */
  String role(Class<?> type) {
    return type.getClassLoader() == program ? program.role(type.getName()) : "";
  }

  /** Whether the other process has a class of this name, or a stub of it. */
  boolean isCommon(Class<?> type) {
    if (isHidden(type)) return false;
    return type.getClassLoader() != program || role(type).equals("solution")
        || role(type).equals("support");
  }

  /** The name has dots or slashes. The class is not initialised. */
  Class<?> named(String name) throws ClassNotFoundException {
    for (Class<?> primitive : PRIMITIVES) {
      if (primitive.getName().equals(name)) return primitive;
    }
    return Class.forName(name.replace('/', '.'), false, program);
  }

  /** From "owner.name(descriptor)", where the owner declares it. */
  Executable executable(String member) throws ReflectiveOperationException {
    Executable known = executables.get(member);
    if (known != null) return known;
    int dot = member.indexOf('.');
    int open = member.indexOf('(', dot);
    Class<?> owner = named(member.substring(0, dot));
    String name = member.substring(dot + 1, open);
    boolean isConstructor = name.equals("<init>");
    for (Executable each :
        isConstructor ? owner.getDeclaredConstructors() : owner.getDeclaredMethods()) {
      if (!isConstructor && !each.getName().equals(name)) continue;
      if (!member.endsWith(descriptor(each))) continue;
      each.trySetAccessible();
      executables.put(member, each);
      return each;
    }
    throw new NoSuchMethodException(member);
  }

  /** From "owner.name". */
  Field field(String member) throws ReflectiveOperationException {
    int dot = member.indexOf('.');
    Field field = named(member.substring(0, dot)).getDeclaredField(member.substring(dot + 1));
    field.trySetAccessible();
    return field;
  }

  /** The constants of an enum, or of the stub of one, which are made here. */
  synchronized Object[] constants(Class<?> type) throws ReflectiveOperationException {
    if (!program.isStub(type)) return type.getEnumConstants();
    if (!constants.containsKey(type)) {
      Constructor<?> maker =
          borrowed(type, Enum.class.getDeclaredConstructor(String.class, int.class));
      List<Object> made = new ArrayList<>();
      for (Field field : type.getDeclaredFields()) {
        if ((field.getModifiers() & ENUM) != 0) {
          made.add(maker.newInstance(field.getName(), made.size()));
        }
      }
      constants.put(type, made.toArray((Object[]) Array.newInstance(type, 0)));
    }
    return constants.get(type);
  }

  Object constant(Class<?> type, String name) throws ReflectiveOperationException {
    for (Object constant : constants(type)) {
      if (((Enum<?>) constant).name().equals(name)) return constant;
    }
    throw new IllegalArgumentException("No enum constant " + type.getCanonicalName() + "." + name);
  }

  /** A Kotlin `object`, or null. */
  static Object singleton(Class<?> type) throws IllegalAccessException {
    for (Field field : type.getDeclaredFields()) {
      if (field.getName().equals("INSTANCE") && Modifier.isStatic(field.getModifiers())
          && field.trySetAccessible()) {
        return field.get(null);
      }
    }
    return null;
  }

  /** An object on which none of its class's constructors has run. */
  Object allocate(Class<?> type) throws ReflectiveOperationException {
    Constructor<?> allocator = allocators.get(type);
    if (allocator == null) {
      Class<?> base = Throwable.class.isAssignableFrom(type) ? Throwable.class : Object.class;
      allocator = borrowed(type, base.getConstructor());
      allocators.put(type, allocator);
    }
    return allocator.newInstance();
  }

  /**
   * Makes objects of `type` with a superclass's constructor, as serialisation does. By reflection,
   * since javac warns of each mention of this factory.
   */
  static Constructor<?> borrowed(Class<?> type, Constructor<?> constructor)
      throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    Object made =
        factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(factory.getMethod("getReflectionFactory").invoke(null), type, constructor);
    return (Constructor<?>) made;
  }

  /** What a method threw, where `error` came of calling it by reflection. */
  static Throwable thrownBy(Throwable error) {
    return error instanceof InvocationTargetException ? error.getCause() : error;
  }

  private static String descriptor(Class<?> type) {
    if (type.isArray()) return internalName(type);
    for (int i = 0; i < PRIMITIVES.length; i++) {
      if (type == PRIMITIVES[i]) return "ZBCSIJFDV".substring(i, i + 1);
    }
    return "L" + internalName(type) + ";";
  }
}
