package proctor.compiler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Builds a test program. The solution is compiled first, without the tests. The tests are compiled
 * against its classes, or for a sealed run against their stubs.
 */
final class TestBuild {
  private final Compiler compiler;
  private final Libraries libraries;
  private final Map<?, ?> request;
  private final Sources sources;
  private final Sources trusted;
  private final Reference reference;
  private final boolean sealed;
  private final boolean usesJunit;
  private List<ClassFile> lent = List.of();
  private final Set<String> owners = new HashSet<>();

  TestBuild(Compiler compiler, Libraries libraries, Map<?, ?> request, Sources sources) {
    this.compiler = compiler;
    this.libraries = libraries;
    this.request = request;
    this.sources = sources;
    trusted = sources.with("support", "tests");
    reference = new Reference((List<?>) request.get("reference"));
    sealed = request.get("purpose").equals("sealed_tests");
    String runner = (String) request.get("runner");
    usesJunit = runner.isEmpty() ? Suites.areIn(sources.with("tests")) : !runner.equals("main");
  }

  /** One of the answers that `CompileServer` lists. */
  Object[] answer() throws Exception {
    String missing = missingPackage();
    if (missing != null) return new Object[] {"missing", missing};
    List<Obstacles.Obstacle> obstacles = sealed
        ? Obstacles.find(trusted, reference, (Boolean) request.get("one_folder"))
        : List.of();
    if (!obstacles.isEmpty() && !usesJunit)
      return new Object[] {"unsealable", obstacles.get(0).reason};

    Classes solution = compileSolution();
    // Only a shared run can have a solution that needs the rest of the tests.
    if (solution == null)
      return shared(new Classes(compiler.compile(sources.all, Map.of())), Set.of());
    List<ClassFile> own = solution.from(sources, "solution");
    for (ClassFile file : own) owners.add(file.internalName);
    Stubs stubs = new Stubs(libraries, own);
    stubs.trust(solution.from(sources, "support"));
    stubs.trust(lent);
    Map<String, byte[]> visible = new HashMap<>(solution.others);
    Map<String, byte[]> written = sealed ? stubs.write() : Map.of();
    for (ClassFile file : own) {
      visible.put(
          file.internalName + ".class", written.getOrDefault(file.internalName, file.bytes));
    }
    Shadowing shadowing = new Shadowing(compiler, libraries, trusted, reference);
    Classes tests = new Classes(compiler.compile(shadowing.pin(own), visible));
    new Members(libraries, trusted, reference, own).check(tests.all());
    if (!sealed) {
      for (ClassFile file : own) tests.byName.putIfAbsent(file.internalName, file);
      return shared(tests, shadowing.denied);
    }

    Map<String, String> deferred = new HashMap<>();
    for (Obstacles.Obstacle obstacle : obstacles) {
      if (!Suites.defer(obstacle, tests.all(), sources, deferred)) {
        return new Object[] {"unsealable", obstacle.reason};
      }
    }
    stubs.trust(tests.all());
    Map<String, Object> classes = new LinkedHashMap<>();
    for (ClassFile file : own) {
      Map<String, Object> entry = sources.describe(file, written.get(file.internalName));
      entry.put("stub", true);
      classes.put(file.name, entry);
    }
    for (ClassFile file : tests.all()) {
      classes.put(file.name, describe(file, patch(file).fields(stubs).result()));
    }
    Map<String, Object> testSide = program(tests, classes, shadowing.denied);
    testSide.put("deferred", deferred);
    addRulesOfTheLink(own, testSide);
    return new Object[] {"compiled", testSide, solutionSide(solution)};
  }

  /** The first of the well-known packages that the tests need and no library has, or null. */
  private String missingPackage() {
    if (usesJunit && !libraries.hasPackageBelow("org.junit.platform.launcher")) return "org.junit";
    for (Source source : trusted.all) {
      for (String name : source.imports()) {
        for (Object known : (List<?>) request.get("known_packages")) {
          if (name.startsWith(known + ".") && !libraries.hasPackageBelow((String) known))
            return (String) known;
        }
      }
    }
    return null;
  }

  /** With the support files, and what the tests lend it. Null if it needs more of the tests. */
  private Classes compileSolution() throws Exception {
    List<Source> files = sources.with("solution", "support").all;
    try {
      return new Classes(compiler.compile(files, Map.of()));
    } catch (Compiler.Rejected alone) {
      Set<String> wanted = sources.with("tests").types();
      wanted.removeAll(sources.with("solution").types());
      wanted.retainAll(sources.with("solution", "support").words());
      if (wanted.isEmpty()) throw alone;
      if (!sealed) return null;
    }
    Classes together = new Classes(compiler.compile(sources.all, Map.of()));
    List<ClassFile> candidates = Lent.candidates(together.from(sources, "tests"));
    Map<String, byte[]> visible = new HashMap<>();
    for (ClassFile file : candidates) visible.put(file.internalName + ".class", file.bytes);
    Classes solution = new Classes(compiler.compile(files, visible));
    lent = Lent.used(candidates, solution.all());
    return solution;
  }

  private Object[] shared(Classes all, Set<String> denied) throws Exception {
    Map<String, Object> classes = new LinkedHashMap<>();
    for (ClassFile file : all.all()) classes.put(file.name, describe(file, patch(file).result()));
    return new Object[] {"compiled", program(all, classes, denied)};
  }

  private Patch patch(ClassFile file) throws Exception {
    Patch patch = new Patch(file).exits();
    return (Boolean) request.get("runs_switched_off") ? patch.switchOn() : patch;
  }

  private Map<String, Object> describe(ClassFile file, byte[] code) throws Exception {
    Map<String, Object> entry = sources.describe(file, code);
    if (lent.stream().anyMatch(each -> each.name.equals(file.name))) entry.put("role", "support");
    return entry;
  }

  private Map<String, Object> program(
      Classes compiled, Map<String, Object> classes, Set<String> denied) throws Exception {
    List<Object> signals = new ArrayList<>();
    Set<String> called = new HashSet<>();
    for (ClassFile file : compiled.from(sources, "tests")) called.addAll(file.calledOn(owners));
    for (String name : denied) {
      // Kotlin still calls the solution's function where the library's does not take the arguments.
      if (called.contains(name)) continue;
      signals.add(List.of(
          "shadowed_name", "the tests use the library's `" + name + "`, not the solution's"));
    }
    Map<String, Object> program = new HashMap<>(Map.of("classes", classes, "sources",
        sources.describe(), "signals", signals, "deferred", Map.of()));
    String entry = (String) request.get("entry");
    List<Object> main = new EntryPoints(compiled.all(), sources).ofTests(entry);
    List<ClassFile> tests = compiled.from(sources, "tests");
    boolean namesMain = main != null && !entry.isEmpty() && request.get("runner").equals("");
    if (usesJunit && !namesMain) {
      program.put("suites", Suites.names(tests, entry));
      program.put("engines", Suites.engines(tests, (String) request.get("runner")));
    } else if (main != null) {
      program.put("main", main);
    } else {
      throw new CompileServer.BadTests(entry.isEmpty()
              ? "the test file has no main function and no JUnit test"
              : "the tests have no class " + entry + " with a main function");
    }
    return program;
  }

  private void addRulesOfTheLink(List<ClassFile> own, Map<String, Object> testSide) {
    Set<String> words = trusted.words();
    List<String> named = new ArrayList<>();
    Set<String> methods = new HashSet<>();
    Set<String> ownTypes = trusted.types();
    for (ClassFile file : own) {
      String name = file.simpleName();
      boolean isNamed = words.contains(name) || reference.declares(name);
      // Any word would do for a class's name, but the tests' capitalised ones are mostly classes.
      boolean isType = !name.isEmpty() && Character.isUpperCase(name.charAt(0));
      if (isNamed && isType && !ownTypes.contains(name)) named.add(file.name);
      for (ClassFile.Member method : file.methods) methods.add(method.name);
    }
    List<String> guarded = new ArrayList<>();
    for (Source source : sources.with("tests").all) guarded.addAll(Guards.find(source, methods));
    testSide.put("named", named);
    testSide.put("guarded", guarded);
  }

  private Map<String, Object> solutionSide(Classes solution) throws Exception {
    Map<String, Object> classes = new LinkedHashMap<>();
    for (ClassFile file : lent) classes.put(file.name, describe(file, file.bytes));
    for (ClassFile file : solution.all()) classes.put(file.name, describe(file, file.bytes));
    return Map.of("classes", classes, "sources", List.of());
  }
}
