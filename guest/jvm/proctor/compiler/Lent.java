package proctor.compiler;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Classes that the tests declare for the solution to use, such as a list's node. They are treated
 * as a support file's. A class that could hold an expected value or an assertion is not lent.
 */
final class Lent {
  private Lent() {}

  static List<ClassFile> candidates(List<ClassFile> tests) throws IOException {
    List<ClassFile> found = new ArrayList<>();
    for (ClassFile outer : tests) {
      if (!outer.isTopLevel() || !isData(outer)) continue;
      List<ClassFile> nest = new ArrayList<>(tests);
      nest.removeIf(file -> file != outer && !file.name.startsWith(outer.name + "$"));
      boolean harmless = true;
      for (ClassFile file : nest) harmless &= isHarmless(file);
      if (harmless) found.addAll(nest);
    }
    return found;
  }

  /** Those that the solution's classes lead to. */
  static List<ClassFile> used(List<ClassFile> candidates, List<ClassFile> solution) {
    List<ClassFile> used = new ArrayList<>();
    for (ArrayDeque<ClassFile> users = new ArrayDeque<>(solution); !users.isEmpty();) {
      String constants = constants(users.remove());
      for (ClassFile file : candidates) {
        String name = "(?:L|[^\\w/$])" + Pattern.quote(file.internalName) + "(?![\\w$])";
        if (used.contains(file) || !Pattern.compile(name).matcher(constants).find()) continue;
        used.add(file);
        users.add(file);
      }
    }
    return used;
  }

  private static boolean isData(ClassFile file) {
    return file.is(Modifier.INTERFACE | Modifier.ABSTRACT | ClassFile.ENUM)
        || file.superclass.endsWith("Exception")
        || file.fields.stream().anyMatch(field -> !field.is(Modifier.STATIC));
  }

  private static boolean isHarmless(ClassFile file) throws IOException {
    for (ClassFile.Member field : file.fields) {
      boolean isKotlins = field.name.equals("Companion") || field.name.equals("INSTANCE");
      if (field.is(Modifier.STATIC) && !file.is(ClassFile.ENUM) && !isKotlins) return false;
    }
    for (ClassFile.Member method : file.methods) {
      if (method.name.equals("main") || Suites.isTest(file, method)) return false;
    }
    return !constants(file).contains("Assert");
  }

  private static String constants(ClassFile file) {
    return new String(file.bytes, 0, file.poolEnd, StandardCharsets.ISO_8859_1);
  }
}
