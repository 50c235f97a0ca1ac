package proctor.compiler;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps a top-level name of the solution from taking the place of one that the tests have from a
 * library. A name in the tests' own package would win over `import java.util.*`, so the tests get
 * an explicit import, which wins over both.
 *
 * <p>The solution keeps such a name only where trusted text shows that it is what is tested.
 */
final class Shadowing {
  private static final List<String> KOTLIN_DEFAULTS =
      List.of("kotlin", "kotlin.annotation", "kotlin.collections", "kotlin.comparisons",
          "kotlin.io", "kotlin.ranges", "kotlin.sequences", "kotlin.text", "kotlin.jvm");
  private static final Set<String> OPERATORS = Set.of("plus", "minus", "times", "div", "rem",
      "contains", "get", "set", "compareTo", "rangeTo", "rangeUntil", "iterator", "plusAssign",
      "minusAssign", "component1", "component2", "component3");
  private static final Pattern COMPLAINT = Pattern.compile("(?m)^(?=.*?:\\d+(:\\d+)?: error: )");

  /** The names that the solution was denied. */
  final Set<String> denied = new LinkedHashSet<>();

  private final Compiler compiler;
  private final Libraries libraries;
  private final Sources trusted;
  private final Reference reference;

  Shadowing(Compiler compiler, Libraries libraries, Sources trusted, Reference reference) {
    this.compiler = compiler;
    this.libraries = libraries;
    this.trusted = trusted;
    this.reference = reference;
  }

  /** The packages and classes all of whose names a file has without naming them. */
  static List<String> openScopes(Source source) {
    List<String> scopes = new ArrayList<>(source.isKotlin() ? KOTLIN_DEFAULTS : List.of());
    for (String name : source.imports()) {
      if (name.endsWith(".*")) scopes.add(name.substring(0, name.length() - 2));
    }
    scopes.add("java.lang");
    return scopes;
  }

  /** The trusted files, with the imports that they need beside this solution. */
  List<Source> pin(List<ClassFile> solution) throws Exception {
    Set<String> types = new HashSet<>();
    Set<String> names = new HashSet<>();
    for (ClassFile file : solution) {
      refuseLibrarysName(file);
      if (file.isTopLevel()) types.add(file.simpleName());
      names.addAll(new KotlinMetadata(file).topLevelNames);
    }
    names.addAll(types);
    for (String name : names) {
      if (Members.PACKAGE_ROOTS.contains(name)) throw Members.taken(name);
    }
    Set<String> used = trusted.words();
    used.addAll(OPERATORS);
    names.retainAll(used);
    names.removeAll(trusted.types());
    names.removeIf(reference::declares);

    Map<Source, Set<String>> candidates = new LinkedHashMap<>();
    Set<String> all = new HashSet<>();
    for (Source source : trusted.all) {
      candidates.put(source, candidates(source, names));
      all.addAll(candidates.get(source));
    }
    if (all.isEmpty()) return trusted.all;
    Set<String> importable = compiler.importable(all);
    for (String name : importable) denied.add(lastPart(name));
    if (!denied.isEmpty() && !reference.isGiven()) admitWhatIsTested(types);

    List<Source> pinned = new ArrayList<>();
    candidates.forEach((source, wanted) -> {
      StringBuilder imports = new StringBuilder();
      Set<String> done = new HashSet<>();
      for (String name : wanted) {
        String simple = lastPart(name);
        if (!importable.contains(name) || !denied.contains(simple)) continue;
        // Functions of one name may come from several packages, and a class from only one.
        if (done.add(simple) || Character.isLowerCase(simple.charAt(0))) {
          imports.append("import ").append(name).append(';');
        }
      }
      pinned.add(source.inPackage(source.packageName(), imports.toString()));
    });
    denied.removeAll(OPERATORS);
    return pinned;
  }

  private void refuseLibrarysName(ClassFile file) throws IOException, Compiler.Rejected {
    boolean taken = libraries.find(file.internalName) != null && file.isTopLevel()
        && !reference.declares(file.simpleName());
    if (taken || file.name.startsWith("proctor.")) throw Members.taken(file.name);
  }

  private Set<String> candidates(Source source, Set<String> names) throws IOException {
    Set<String> open = new HashSet<>(names);
    for (String name : source.imports()) open.remove(lastPart(name));
    Set<String> found = new LinkedHashSet<>();
    for (String scope : open.isEmpty() ? List.<String>of() : openScopes(source)) {
      for (String name : open) {
        ClassFile type = libraries.findDotted(scope + "." + name);
        if (type != null && type.is(Modifier.PUBLIC)
            || source.isKotlin() && libraries.mayHaveInKotlin(scope, name)) {
          found.add(scope + "." + name);
        }
      }
    }
    return found;
  }

  /**
   * A class is what is tested if a test class is named after it, or if the tests do not fit the
   * library's. So is whatever they construct or call, if they need nothing else of a solution.
   */
  private void admitWhatIsTested(Set<String> types) throws Exception {
    Set<String> suites = trusted.with("tests").types();
    denied.removeIf(name
        -> suites.contains(name + "Test") || suites.contains(name + "Tests")
            || suites.contains("Test" + name));
    if (denied.stream().allMatch(Members::isAssertion)) return;
    try {
      compiler.compile(trusted.all, Map.of());
      String body = trusted.body();
      denied.removeIf(name
          -> !Members.isAssertion(name)
              && Pattern.compile("\\b" + Pattern.quote(name) + "\\s*[(<{]").matcher(body).find());
    } catch (Compiler.Rejected alone) {
      for (String complaint : COMPLAINT.split(alone.getMessage())) {
        denied.removeIf(name -> types.contains(name) && isAbout(complaint, name));
      }
    }
  }

  /** A complaint is its message, the line of source, a caret under the fault, and details. */
  private static boolean isAbout(String complaint, String name) {
    String[] lines = complaint.split("\n", 4);
    if (lines.length < 3 || lines[2].indexOf('^') < 0) return false;
    String message = lines[0].substring(lines[0].indexOf("error: ") + 1);
    // A complaint that follows from a missing class may mention any other.
    if (message.contains("infer")) return false;
    boolean missing = message.contains("cannot find symbol");
    if (missing && lines.length > 3) message = lines[3].substring(lines[3].indexOf('\n') + 1);
    String before = lines[1].substring(0, Math.min(lines[1].length(), lines[2].indexOf('^') + 1));
    Matcher mention = Pattern.compile("\\b" + Pattern.quote(name) + "\\b").matcher(message);
    return mention.find() || before.matches(".*\\b" + Pattern.quote(name) + "\\.\\w?");
  }

  static String lastPart(String name) {
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
