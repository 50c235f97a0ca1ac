package proctor.compiler;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The JDK and the jars that a program may use. Their classes are read, and never loaded. */
final class Libraries {
  /** A jar cannot be used: bad input. */
  static final class Unusable extends IOException {
    private static final long serialVersionUID = 1;

    Unusable(String jar, String fault) {
      super("the library " + jar + " cannot be used: " + fault);
    }
  }

  private static final int LARGEST_CLASS = 16 << 20;

  final List<File> jars = new ArrayList<>();
  private final List<ZipFile> opened = new ArrayList<>();
  private final Set<String> packages = new HashSet<>();
  private final Map<String, ClassFile> classes = new HashMap<>();
  private final Map<String, String> kotlinPackages = new HashMap<>();

  Libraries(String classPath) {
    for (String path : classPath.split(":")) {
      if (!path.isEmpty()) jars.add(new File(path));
    }
  }

  /** Reads the jars' lists of files, once. */
  void open() throws Unusable {
    while (opened.size() < jars.size()) {
      File path = jars.get(opened.size());
      try {
        ZipFile jar = new ZipFile(path);
        for (ZipEntry entry : Collections.list(jar.entries())) {
          String name = entry.getName();
          if (!name.endsWith(".class")) continue;
          if (entry.getSize() > LARGEST_CLASS) throw new IOException(name + " is over 16 MiB");
          packages.add(name.substring(0, Math.max(0, name.lastIndexOf('/'))));
        }
        opened.add(jar);
      } catch (IOException | IllegalArgumentException fault) {
        throw new Unusable(path.getPath(), fault.getMessage());
      }
    }
  }

  /** Whether a jar has a package that starts so, with dots. */
  boolean hasPackageBelow(String start) {
    String folder = start.replace('.', '/');
    for (String each : packages) {
      if (each.equals(folder) || each.startsWith(folder + "/")) return true;
    }
    return false;
  }

  /** By its name with slashes, or null. */
  ClassFile find(String name) throws IOException {
    if (classes.containsKey(name)) return classes.get(name);
    ClassFile found = null;
    try (InputStream in =
             ClassLoader.getPlatformClassLoader().getResourceAsStream(name + ".class")) {
      if (in != null) found = new ClassFile(in.readAllBytes());
    }
    for (int i = 0; found == null && i < opened.size(); i++) {
      ZipFile jar = opened.get(i);
      ZipEntry entry = jar.getEntry(name + ".class");
      try {
        if (entry != null) found = new ClassFile(read(jar, entry));
      } catch (IOException | IndexOutOfBoundsException | NumberFormatException fault) {
        throw new Unusable(jar.getName(), entry.getName() + " is malformed");
      }
    }
    if (found != null) classes.put(name, found);
    return found;
  }

  /** As `find`, by a name with dots, which may be of a class inside another. */
  ClassFile findDotted(String name) throws IOException {
    String path = name.replace('.', '/');
    ClassFile found = find(path);
    int last = path.lastIndexOf('/');
    return found != null || last < 0
        ? found
        : find(path.substring(0, last) + "$" + path.substring(last + 1));
  }

  /** False only if Kotlin surely has no function, alias or built-in type of this name there. */
  boolean mayHaveInKotlin(String packageName, String name) throws IOException {
    String folder = packageName.replace('.', '/');
    if (!packages.contains(folder)) return false;
    if (!kotlinPackages.containsKey(folder)) {
      StringBuilder text = new StringBuilder();
      for (ZipFile jar : opened) {
        for (ZipEntry entry : Collections.list(jar.entries())) {
          String path = entry.getName();
          boolean inside =
              path.startsWith(folder + "/") && path.lastIndexOf('/') == folder.length();
          if (inside && (path.endsWith("Kt.class") || path.endsWith(".kotlin_builtins"))) {
            text.append(new String(read(jar, entry), StandardCharsets.ISO_8859_1));
          }
        }
      }
      kotlinPackages.put(folder, text.toString());
    }
    // Both kinds of file put a name's length before it.
    return kotlinPackages.get(folder).contains((char) name.length() + name);
  }

  private static byte[] read(ZipFile jar, ZipEntry entry) throws IOException {
    try (InputStream in = jar.getInputStream(entry)) {
      return in.readNBytes(LARGEST_CLASS);
    }
  }
}
