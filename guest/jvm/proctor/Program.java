package proctor;

import java.io.File;
import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;

/**
 * The user's classes, and what the compile server noted about them. They are loaded from the
 * request, so a solution finds no class file that it could rewrite.
 */
public final class Program extends ClassLoader {
  /** A line of one of the user's files, whose role is "solution", "support" or "tests". */
  static final class Place {
    final String file;
    final String role;
    final String text;
    final int line;

    Place(Map<?, ?> source, int line) {
      file = (String) source.get("name");
      role = (String) source.get("role");
      text = (String) source.get("text");
      this.line = line;
    }
  }

  private final Map<?, ?> classes;
  private final List<?> sources;

  /** Folders whose files are resources. No class is loaded from them. */
  private final List<?> resources;

  public Program(Map<?, ?> request) {
    super(Program.class.getClassLoader());
    classes = (Map<?, ?>) request.get("classes");
    sources = (List<?>) request.get("sources");
    resources = (List<?>) request.get("resources");
  }

  /** "solution", "support" or "tests"; "" for a class that is none of the user's. */
  public String role(String className) {
    Map<?, ?> entry = (Map<?, ?>) classes.get(className);
    return entry == null ? "" : (String) entry.get("role");
  }

  /** Whether the class only forwards to the solution's, in another process. */
  public boolean isStub(Class<?> type) {
    Map<?, ?> entry = (Map<?, ?>) classes.get(type.getName());
    return entry != null && entry.containsKey("stub");
  }

  public Class<?> define(String name, byte[] code) {
    return defineClass(name, code, 0, code.length);
  }

  @Override
  protected URL findResource(String name) {
    Enumeration<URL> found = findResources(name);
    return found.hasMoreElements() ? found.nextElement() : null;
  }

  @Override
  protected Enumeration<URL> findResources(String name) {
    List<URL> found = new ArrayList<>();
    for (Object folder : resources) {
      File file = new File((String) folder, name);
      try {
        if (file.exists()) found.add(file.toURI().toURL());
      } catch (MalformedURLException unnameable) {
        // Then there is no such resource.
      }
    }
    return Collections.enumeration(found);
  }

  /** Asks no parent for the user's classes, since a miss there opens every jar. */
  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    Map<?, ?> entry = (Map<?, ?>) classes.get(name);
    if (entry == null || name.equals(Exits.class.getName())) return super.loadClass(name, resolve);
    Class<?> loaded = findLoadedClass(name);
    return loaded != null ? loaded : define(name, (byte[]) entry.get("code"));
  }

  /** The solution's classes that declare a method of this name, not yet initialised. */
  List<Class<?>> declaring(String method) throws ClassNotFoundException {
    List<Class<?>> found = new ArrayList<>();
    for (Map.Entry<?, ?> entry : classes.entrySet()) {
      String name = (String) entry.getKey();
      Place place = place(name, 0);
      if (place == null || !place.role.equals("solution")) continue;
      for (Object key : ((Map<?, ?>) ((Map<?, ?>) entry.getValue()).get("methods")).keySet()) {
        if (!((String) key).startsWith(method)) continue;
        found.add(loadClass(name));
        break;
      }
    }
    return found;
  }

  /** Where a frame's code was written, or null if not in the user's files. */
  Place place(String className, int line) {
    int lambda = className.indexOf("$$Lambda");
    Map<?, ?> entry = (Map<?, ?>) classes.get(lambda < 0 ? className : className.substring(0, lambda));
    if (entry == null) return null;
    for (Object item : (List<?>) entry.get("inlined")) {
      List<?> range = (List<?>) item;
      int offset = line - (Integer) range.get(0);
      if (offset >= 0 && offset < (Integer) range.get(1)) {
        return placeIn(range.get(2), (Integer) range.get(3) + offset);
      }
    }
    return placeIn(entry.get("source"), line);
  }

  /** A bit for each parameter that Kotlin declares not to be null. */
  int nonNullParameters(Executable executable) {
    return mask(executable, 0);
  }

  /** For Kotlin's stub that fills in defaults: a bit for each parameter that has one. */
  int defaultParameters(Executable stub) {
    return mask(stub, 1);
  }

  private int mask(Executable executable, int which) {
    Map<?, ?> entry = (Map<?, ?>) classes.get(executable.getDeclaringClass().getName());
    if (entry == null) return 0;
    boolean method = executable instanceof Method;
    Class<?> result = method ? ((Method) executable).getReturnType() : void.class;
    String key = (method ? executable.getName() : "<init>")
        + MethodType.methodType(result, executable.getParameterTypes()).toMethodDescriptorString();
    return (Integer) ((List<?>) ((Map<?, ?>) entry.get("methods")).get(key)).get(which);
  }

  private Place placeIn(Object file, int line) {
    for (Object source : sources) {
      if (((Map<?, ?>) source).get("name").equals(file)) return new Place((Map<?, ?>) source, line);
    }
    return null;
  }
}
