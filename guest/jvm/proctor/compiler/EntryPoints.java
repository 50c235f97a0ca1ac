package proctor.compiler;

import java.lang.reflect.Modifier;
import java.util.List;

/** Finds the `main` to start, as [class name, whether it takes arguments], or null. */
final class EntryPoints {
  private static final String WITH_ARGUMENTS = "main([Ljava/lang/String;)V";

  private final List<ClassFile> classes;
  private final Sources sources;

  EntryPoints(List<ClassFile> classes, Sources sources) {
    this.classes = classes;
    this.sources = sources;
  }

  List<Object> ofSolution() {
    return choose("solution", null);
  }

  /** Never in a class of the solution, whatever that is called. */
  List<Object> ofTests(String entry) {
    if (entry.isEmpty()) return choose("tests", null);
    List<Object> main = choose("tests", entry);
    return main != null ? main : choose("support", entry);
  }

  private List<Object> choose(String role, String entry) {
    ClassFile best = null;
    for (ClassFile file : classes) {
      Source source = sources.of(file);
      if (source == null || !source.role.equals(role)) continue;
      if (!file.hasMethod(WITH_ARGUMENTS) && !file.hasMethod("main()V")) {
        continue;
      }
      if (entry != null && !isNamed(file, entry)) continue;
      if (best == null || rank(file) > rank(best)) best = file;
    }
    return best == null ? null : List.of(best.name, best.hasMethod(WITH_ARGUMENTS));
  }

  private static int rank(ClassFile file) {
    String stem = file.source.substring(0, file.source.lastIndexOf('.'));
    return (file.hasMethod(WITH_ARGUMENTS) ? 16 : 0) + (isNamed(file, stem) ? 8 : 0)
        + (file.name.contains("$") ? 0 : 4) + (file.is(Modifier.PUBLIC) ? 2 : 0)
        + (isNamed(file, "Main") ? 1 : 0);
  }

  /** With or without its package, and the "Kt" that Kotlin adds to a file's class. */
  static boolean isNamed(ClassFile file, String wanted) {
    String name = "." + file.name.replace('$', '.');
    String ending = "." + wanted.replace('$', '.');
    return name.endsWith(ending) || name.endsWith(ending + "Kt");
  }
}
