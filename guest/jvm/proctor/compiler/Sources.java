package proctor.compiler;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files of a build, and which of them a class came from. */
final class Sources {
  private static final Pattern TYPE =
      Pattern.compile("(?<![.:])\\b(?:class|interface|enum|record|object)\\s+(?!class\\b)(\\w+)");
  private static final Pattern WORD = Pattern.compile("[\\w$]+");

  final List<Source> all;

  Sources(List<Source> all) {
    this.all = all;
  }

  /**
   * From a request. A class file names its source without a folder, so a file of the solution is
   * renamed where it would be taken for another.
   */
  static Sources read(List<?> items) {
    List<Source> all = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (int i = items.size() - 1; i >= 0; i--) {
      Map<?, ?> file = (Map<?, ?>) items.get(i);
      Source source = new Source(
          (String) file.get("name"), (String) file.get("role"), (String) file.get("text"));
      while (taken.contains(source.name)
          || !taken.add(source.packageName() + ":" + source.baseName())) {
        String folder = source.name.substring(0, source.name.lastIndexOf('/') + 1);
        source = new Source(folder + "_" + source.baseName(), source.role, source.text);
      }
      taken.add(source.name);
      all.add(0, source);
    }
    return new Sources(all);
  }

  Sources with(String... roles) {
    List<Source> chosen = new ArrayList<>(all);
    chosen.removeIf(source -> !Arrays.asList(roles).contains(source.role));
    return new Sources(chosen);
  }

  Source of(ClassFile file) {
    return named(file.source, file.packageName());
  }

  String roleOf(ClassFile file) {
    Source source = of(file);
    return source == null ? "solution" : source.role;
  }

  /** The code of all files, without their imports. */
  String body() {
    StringBuilder text = new StringBuilder();
    for (Source source : all) text.append(source.body()).append('\n');
    return text.toString();
  }

  Set<String> words() {
    return found(WORD, body(), 0);
  }

  /** The simple names of the classes that the files declare. */
  Set<String> types() {
    return found(TYPE, body(), 1);
  }

  static Set<String> found(Pattern pattern, String text, int group) {
    Set<String> found = new LinkedHashSet<>();
    for (Matcher each = pattern.matcher(text); each.find();) found.add(each.group(group));
    return found;
  }

  /** As `proctor.Program` takes the files. */
  List<Object> describe() {
    List<Object> files = new ArrayList<>();
    for (Source source : all) {
      files.add(Map.of("name", source.name, "role", source.role, "text", source.text));
    }
    return files;
  }

  /** As `proctor.Program` takes a class, whose bytes are now `code`. */
  Map<String, Object> describe(ClassFile file, byte[] code) throws IOException {
    List<Object> inlined = new ArrayList<>();
    for (List<Object> range : file.inlined) {
      Source source = named((String) range.get(2), file.packageName());
      inlined.add(
          List.of(range.get(0), range.get(1), source == null ? "" : source.name, range.get(3)));
    }
    Source source = of(file);
    return new HashMap<>(Map.of("code", code, "source", source == null ? "" : source.name, "role",
        roleOf(file), "inlined", inlined, "methods", file.parameterMasks()));
  }

  private Source named(String baseName, String packageName) {
    Source best = null;
    for (Source source : all) {
      if (!source.baseName().equals(baseName)) continue;
      if (best == null || source.packageName().equals(packageName)) best = source;
    }
    return best;
  }
}
