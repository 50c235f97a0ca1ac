package proctor.compiler;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The stubs of a solution's classes, and their place among the other classes of a build. */
final class Stubs implements Patch.Accessors {
  private final Libraries libraries;
  private final Map<String, ClassFile> solution = new LinkedHashMap<>();
  private final Map<String, ClassFile> trusted = new HashMap<>();

  Stubs(Libraries libraries, List<ClassFile> solution) {
    this.libraries = libraries;
    for (ClassFile file : solution) this.solution.put(file.internalName, file);
  }

  /** A trusted class takes the place of any stub of its name. */
  void trust(List<ClassFile> files) {
    for (ClassFile file : files) {
      trusted.put(file.internalName, file);
      solution.remove(file.internalName);
    }
  }

  /** By the classes' names with slashes. */
  Map<String, byte[]> write() throws IOException, Compiler.Rejected {
    Map<String, byte[]> stubs = new LinkedHashMap<>();
    for (ClassFile file : solution.values()) {
      List<ClassFile> bases = superclasses(file);
      boolean isThrowable =
          bases.stream().anyMatch(base -> base.name.equals("java.lang.Throwable"));
      boolean inherits = !file.is(Modifier.INTERFACE) && !solution.containsKey(file.superclass);
      if (file.is(ClassFile.ENUM)) addInterfaces(file, bases);
      try {
        stubs.put(file.internalName, Stub.write(file, inherits ? bases : List.of(), isThrowable));
      } catch (IndexOutOfBoundsException tooLarge) {
        throw new Compiler.Rejected("the class " + file.name + " is too large to be tested sealed");
      }
    }
    return stubs;
  }

  @Override
  public ClassFile holder(String owner, String field) throws IOException {
    return holder(owner, field, null);
  }

  /** `below` is the stub that was passed last on the way up, if any. */
  private ClassFile holder(String owner, String name, ClassFile below) throws IOException {
    ClassFile stub = solution.get(owner);
    if (stub == null && below == null && !trusted.containsKey(owner)) return null;
    ClassFile file = find(owner);
    if (file == null || owner.startsWith("java") && stub == null) return null;
    for (ClassFile.Member field : file.fields) {
      if (field.name.equals(name)) return stub != null || field.is(Modifier.STATIC) ? stub : below;
    }
    for (String each : file.interfaces) {
      ClassFile found = holder(each, name, null);
      if (found != null) return found;
    }
    return holder(file.superclass, name, stub != null ? stub : below);
  }

  private List<ClassFile> superclasses(ClassFile file) throws IOException {
    List<ClassFile> bases = new ArrayList<>();
    while ((file = find(file.superclass)) != null && !bases.contains(file)) bases.add(file);
    return bases;
  }

  private void addInterfaces(ClassFile file, List<ClassFile> found) throws IOException {
    for (String name : file.interfaces) {
      ClassFile each = find(name);
      if (each == null || found.contains(each)) continue;
      found.add(each);
      addInterfaces(each, found);
    }
  }

  private ClassFile find(String name) throws IOException {
    ClassFile own = trusted.getOrDefault(name, solution.get(name));
    return own != null || name.isEmpty() ? own : libraries.find(name);
  }
}
