package proctor.link;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import proctor.bytecode.Code;
import proctor.bytecode.Output;
import proctor.bytecode.Pool;

/**
 * Classes that stand in for those which only the other process has: its lambdas, the tests' own
 * classes, and a library's hidden ones. Such a class is told by its view: its name, the nearest
 * superclass that both have, and the interfaces that both have.
 */
final class StandIns {
  private static final int JAVA_11 = 55;
  private static final int MOST_CLASSES = 5000;

  private final Types types;
  private final Map<String, Class<?>> byView = new HashMap<>();
  private final Map<Class<?>, String> originals = new HashMap<>();
  private final Map<Class<?>, List<Class<?>>> supertypes = new HashMap<>();

  StandIns(Types types) {
    this.types = types;
  }

  /** The name of the class that `type` stands in for, or null if it is no stand-in. */
  synchronized String original(Class<?> type) {
    return originals.get(type);
  }

  /** Between semicolons, since a class made in a Kotlin test may have spaces in its name. */
  String view(Class<?> type) {
    StringBuilder view = new StringBuilder(type.getName());
    for (Class<?> known : supertypes(type)) view.append(';').append(known.getName());
    return view.toString();
  }

  /** The superclass of the view, and its interfaces. */
  synchronized List<Class<?>> supertypes(Class<?> type) {
    if (!supertypes.containsKey(type)) {
      Class<?> base = type;
      while (!isOpen(base) || base.isInterface() || needsItsState(base)) {
        base = base.isInterface() ? Object.class : base.getSuperclass();
      }
      Set<Class<?>> found = new LinkedHashSet<>(List.of(base));
      for (Class<?> each = type; each != base && each != null; each = each.getSuperclass()) {
        addInterfaces(each, found);
      }
      supertypes.put(type, new ArrayList<>(found));
    }
    return supertypes.get(type);
  }

  synchronized Class<?> classFor(String view) throws ClassNotFoundException {
    if (byView.containsKey(view)) return byView.get(view);
    if (byView.size() == MOST_CLASSES) throw new Broken("there are too many classes");
    String[] names = view.split(";");
    List<Class<?>> known = new ArrayList<>();
    String folder = "";
    for (int i = 1; i < names.length; i++) {
      Class<?> type = types.named(names[i]);
      if (!isOpen(type) || type.isInterface() == (i == 1)) throw new Broken("a view is closed");
      boolean sharesPackage = type.getClassLoader() == types.program && folder.isEmpty();
      if (sharesPackage && !type.getPackageName().isEmpty()) folder = type.getPackageName() + ".";
      known.add(type);
    }
    String name = folder + "StandIn$" + byView.size();
    Class<?> made = types.program.define(name, write(name.replace('.', '/'), known));
    byView.put(view, made);
    originals.put(made, names[0]);
    return made;
  }

  /** Whether a stand-in may extend or implement the type. */
  private boolean isOpen(Class<?> type) {
    if (!types.isCommon(type) || Types.isClosed(type) || type.isArray()) return false;
    if (Modifier.isFinal(type.getModifiers()) || isSealed(type)) return false;
    if (type == Enum.class || type.getName().equals("java.lang.Record")) return false;
    // Kotlin's references would give away the objects that they are bound to.
    if (type.getName().startsWith("kotlin.jvm.internal.")) return type.isInterface();
    if (type.getClassLoader() == types.program) return true;
    return Modifier.isPublic(type.getModifiers())
        && type.getModule().isExported(type.getPackageName());
  }

  /** A library's class whose final methods would run here, on fields that were never set. */
  private boolean needsItsState(Class<?> type) {
    if (Types.isOfJdk(type) || type.getClassLoader() == types.program) return false;
    if (Shape.fields(type).length == 0) return false;
    for (Method method : type.getMethods()) {
      int modifiers = method.getModifiers();
      boolean isFinal = Modifier.isFinal(modifiers) && !Modifier.isStatic(modifiers);
      if (isFinal && !Types.isOfJdk(method.getDeclaringClass())) return true;
    }
    return false;
  }

  private static boolean isSealed(Class<?> type) {
    try {
      return (Boolean) Class.class.getMethod("isSealed").invoke(type);
    } catch (ReflectiveOperationException beforeJava17) {
      return false;
    }
  }

  private void addInterfaces(Class<?> type, Set<Class<?>> found) {
    for (Class<?> each : type.getInterfaces()) {
      if (isOpen(each)) {
        found.add(each);
      } else {
        addInterfaces(each, found);
      }
    }
  }

  private byte[] write(String name, List<Class<?>> known) {
    Pool pool = new Pool(1);
    Class<?> base = known.get(0);
    Output body = new Output().u2(Modifier.PUBLIC).u2(pool.type(name));
    body.u2(pool.type(Types.internalName(base))).u2(known.size() - 1);
    for (Class<?> type : known.subList(1, known.size())) {
      body.u2(pool.type(Types.internalName(type)));
    }
    Map<String, Code> methods = new LinkedHashMap<>();
    for (Map.Entry<String, Method> entry : forwarded(known).entrySet()) {
      Method method = entry.getValue();
      if (Modifier.isFinal(method.getModifiers())) continue;
      String member = Types.internalName(method.getDeclaringClass()) + "." + entry.getKey();
      methods.put(
          entry.getKey(), new Code(pool, false, Types.descriptor(method)).forward("call", member));
    }
    if (types.role(base).equals("solution")) addConstructors(base, pool, methods);
    body.u2(0).u2(methods.size());
    for (Map.Entry<String, Code> method : methods.entrySet()) {
      int open = method.getKey().indexOf('(');
      body.u2(Modifier.PUBLIC).u2(pool.text(method.getKey().substring(0, open)));
      body.u2(pool.text(method.getKey().substring(open))).u2(1);
      method.getValue().writeTo(body);
    }
    Output file = new Output().u4(0xcafebabe).u2(0).u2(JAVA_11);
    pool.writeTo(file, new byte[0], 0, 0);
    return file.bytes(body).u2(0).toArray();
  }

  /** For a class of the tests that extends the solution's, whose constructor must run. */
  private static void addConstructors(Class<?> base, Pool pool, Map<String, Code> methods) {
    for (Constructor<?> constructor : base.getDeclaredConstructors()) {
      String descriptor = Types.descriptor(constructor);
      Code code = new Code(pool, false, descriptor).self();
      code.arguments(constructor.getParameterCount());
      code.invoke(Code.INVOKESPECIAL, Types.internalName(base), "<init>", descriptor);
      methods.put("<init>" + descriptor, code.giveBack("V"));
    }
  }

  /**
   * By name and descriptor, with the final ones. The JDK's default methods stay here, so that
   * `forEach` cannot pass over the assertion that it is given.
   */
  private static Map<String, Method> forwarded(List<Class<?>> known) {
    Map<String, Method> found = new LinkedHashMap<>();
    for (Class<?> type = known.get(0); type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        int modifiers = method.getModifiers();
        // The JDK's protected methods are called only by its public ones, which run over there.
        boolean reachable =
            Types.isOfJdk(type) ? Modifier.isPublic(modifiers) : !Modifier.isPrivate(modifiers);
        if (reachable && !Modifier.isStatic(modifiers)) add(method, found);
      }
    }
    for (Class<?> type : known) {
      for (Method method : type.getMethods()) {
        boolean stays = method.isDefault() && Types.isOfJdk(method.getDeclaringClass())
            && !method.getName().equals("remove");
        if (!stays && !Modifier.isStatic(method.getModifiers())) add(method, found);
      }
    }
    return found;
  }

  private static void add(Method method, Map<String, Method> found) {
    if (method.getName().equals("finalize") || method.getName().endsWith("StackTrace")) return;
    found.putIfAbsent(method.getName() + Types.descriptor(method), method);
  }
}
