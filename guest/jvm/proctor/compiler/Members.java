package proctor.compiler;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Refuses a solution whose members take the place of the tests' assertions or library classes,
 * where no import could prevent that: by inheritance, as a receiver, or as a closer overload.
 */
final class Members {
  static final Set<String> PACKAGE_ROOTS = Set.of("java", "javax", "kotlin", "kotlinx", "org");

  private static final Set<String> CHECKS =
      Set.of("check", "require", "checkNotNull", "requireNotNull", "fail", "expect");
  private static final Pattern STATIC_IMPORT =
      Pattern.compile("\\bimport\\s+static\\s+([\\w.]+)\\.\\*");
  private static final Pattern TOP_LEVEL_FUNCTION =
      Pattern.compile("(?m)^(?:\\w+ )*fun\\b[^(={\\n]*?(\\w+)\\s*\\(");

  private final Libraries libraries;
  private final Sources trusted;
  private final Reference reference;
  private final String body;
  private final Map<String, ClassFile> solution = new HashMap<>();

  Members(Libraries libraries, Sources trusted, Reference reference, List<ClassFile> solution) {
    this.libraries = libraries;
    this.trusted = trusted;
    this.reference = reference;
    body = trusted.body();
    for (ClassFile file : solution) this.solution.put(file.internalName, file);
  }

  static boolean isAssertion(String name) {
    return name.startsWith("assert") || CHECKS.contains(name);
  }

  static Compiler.Rejected taken(String name) {
    return new Compiler.Rejected(
        "the solution declares `" + name + "`, which the tests have from elsewhere: rename it");
  }

  void check(List<ClassFile> tests) throws IOException, Compiler.Rejected {
    for (ClassFile file : tests) solution.remove(file.internalName);
    for (ClassFile file : opened(tests)) checkInherited(file);
    Set<String> helpers = Sources.found(TOP_LEVEL_FUNCTION, body, 1);
    for (ClassFile file : tests) {
      if (file.source.endsWith(".kt")) checkCalls(file, helpers);
    }
  }

  /** The solution's classes whose members the tests have without naming the class. */
  private Set<ClassFile> opened(List<ClassFile> tests) {
    ArrayDeque<ClassFile> heirs = new ArrayDeque<>(tests);
    Set<ClassFile> opened = new HashSet<>();
    for (Source source : trusted.all) {
      for (String name : Sources.found(STATIC_IMPORT, source.code(), 1)) {
        for (ClassFile file : solution.values()) {
          if (file.name.replace('$', '.').equals(name) && opened.add(file)) heirs.add(file);
        }
      }
    }
    while (!heirs.isEmpty()) {
      ClassFile heir = heirs.remove();
      Set<String> bases = new HashSet<>(heir.interfaces);
      bases.add(heir.superclass);
      for (String name : bases) {
        ClassFile base = solution.get(name);
        if (base != null && opened.add(base)) heirs.add(base);
      }
    }
    return opened;
  }

  private void checkInherited(ClassFile base) throws IOException, Compiler.Rejected {
    Set<String> values = new HashSet<>();
    for (ClassFile.Member field : base.fields) {
      if (!field.is(Modifier.PRIVATE)) values.add(field.name);
    }
    for (ClassFile file : solution.values()) {
      if (file.name.equals(base.name + "$" + file.simpleName())) values.add(file.simpleName());
    }
    Set<String> ownTypes = trusted.types();
    for (String name : values) {
      if (uses(name, "").isEmpty() || reference.declares(name)) continue;
      if (PACKAGE_ROOTS.contains(name) || ownTypes.contains(name) || isImported(name, false)) {
        throw taken(name);
      }
    }
    for (ClassFile.Member method : base.methods) {
      if (method.is(Modifier.PRIVATE) || uses(method.name, "\\s*\\(").isEmpty()) continue;
      if (isImported(method.name, true) && !reference.declares(method.name))
        throw taken(method.name);
    }
  }

  /** Kotlin goes on to the solution's function where the library's does not take the arguments. */
  private void checkCalls(ClassFile file, Set<String> helpers)
      throws IOException, Compiler.Rejected {
    for (String name : file.calledOn(solution.keySet())) {
      if (!isAssertion(name) && !helpers.contains(name)) continue;
      if (reference.declares(name) || body.matches("(?s).*[.:]" + Pattern.quote(name) + "\\b.*"))
        continue;
      boolean known =
          name.matches("check|require|assert") || helpers.contains(name) || isImported(name, true);
      if (known && (name.startsWith("assert") || isOnlyAStatement(name))) throw taken(name);
    }
  }

  /** Whether the tests never use a result of the function, as they would of one that they test. */
  private boolean isOnlyAStatement(String name) {
    for (int offset : uses(name, "\\s*[({]")) {
      String before = body.substring(body.lastIndexOf('\n', offset) + 1, offset).trim();
      if (!before.matches("(.*[{;}>)]|.*\\bfun|.*\\belse)?")) return false;
    }
    return true;
  }

  /** Where the tests use the name without a qualifier. */
  private Set<Integer> uses(String name, String following) {
    Set<Integer> offsets = new HashSet<>();
    Matcher use =
        Pattern.compile("(?<![\\w$.])" + Pattern.quote(name) + "\\b" + following).matcher(body);
    while (use.find()) offsets.add(use.start());
    return offsets;
  }

  /** Whether a library gives the tests a class of this name, or a function. */
  private boolean isImported(String name, boolean isFunction) throws IOException {
    for (Source source : trusted.all) {
      for (String imported : source.imports()) {
        if (!imported.endsWith("." + name)) continue;
        String scope = imported.substring(0, imported.lastIndexOf('.'));
        if (has(scope, name, isFunction)) return true;
      }
      for (String scope : Shadowing.openScopes(source)) {
        // Tests that open Math and the solution's class both may well mean the solution's `max`.
        boolean isCommon = isFunction && !isAssertion(name) && scope.matches("(java|kotlin)\\b.*");
        if (!isCommon && has(scope, name, isFunction)) return true;
      }
    }
    return false;
  }

  private boolean has(String scope, String name, boolean isFunction) throws IOException {
    if (!isFunction) return libraries.findDotted(scope + "." + name) != null;
    for (ClassFile owner = libraries.findDotted(scope);
        owner != null && !owner.superclass.isEmpty(); owner = libraries.find(owner.superclass)) {
      for (ClassFile.Member method : owner.methods) {
        if (method.name.equals(name) && method.is(Modifier.STATIC)) return true;
      }
    }
    return libraries.mayHaveInKotlin(scope, name);
  }
}
