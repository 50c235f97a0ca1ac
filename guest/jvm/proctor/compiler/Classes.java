package proctor.compiler;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What one run of a compiler gave. */
final class Classes {
  private static final int MOST_CLASSES = 10_000;
  private static final int MOST_BYTES = 32 << 20;

  /** By their names with slashes. */
  final Map<String, ClassFile> byName = new LinkedHashMap<>();

  /** What is no class, by path: Kotlin's list of the files that have top-level functions. */
  final Map<String, byte[]> others = new LinkedHashMap<>();

  Classes(Map<String, byte[]> files) throws Compiler.Rejected {
    long size = 0;
    for (byte[] content : files.values()) size += content.length;
    if (files.size() > MOST_CLASSES || size > MOST_BYTES) {
      throw new Compiler.Rejected("the code compiles to more than 10,000 classes or 32 MiB");
    }
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      if (!file.getKey().endsWith(".class")) {
        others.put(file.getKey(), file.getValue());
        continue;
      }
      try {
        ClassFile parsed = new ClassFile(file.getValue());
        byName.put(parsed.internalName, parsed);
      } catch (IOException | IndexOutOfBoundsException | NumberFormatException malformed) {
        throw new Compiler.Rejected(file.getKey() + " is malformed");
      }
    }
  }

  List<ClassFile> all() {
    return new ArrayList<>(byName.values());
  }

  List<ClassFile> from(Sources sources, String role) {
    List<ClassFile> chosen = all();
    chosen.removeIf(file -> !sources.roleOf(file).equals(role));
    return chosen;
  }
}
