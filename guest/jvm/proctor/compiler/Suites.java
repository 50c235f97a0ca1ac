package proctor.compiler;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What the tests' classes hold for JUnit. */
final class Suites {
  private static final Pattern TEST = Pattern.compile(".*(Test|TestFactory|TestTemplate|Theory);");
  private static final Pattern IN_TEXT = Pattern.compile(
      "@(?:[\\w.]*\\.)?(?:\\w*Test|TestFactory|RunWith)\\b|\\bextends\\s+TestCase\\b");

  private Suites() {}

  static boolean areIn(Sources tests) {
    return IN_TEXT.matcher(tests.body()).find();
  }

  static boolean isTest(ClassFile file, ClassFile.Member method) throws IOException {
    return file.annotations(method.attributes).keySet().stream().anyMatch(TEST.asMatchPredicate());
  }

  /** The classes to select. A class that has a runner of its own sees to those inside it. */
  static List<String> names(List<ClassFile> tests, String entry) throws IOException {
    List<String> withRunner = new ArrayList<>();
    for (ClassFile file : tests) {
      if (file.annotations(file.attributes).containsKey("Lorg/junit/runner/RunWith;")) {
        withRunner.add(file.name + "$");
      }
    }
    List<String> names = new ArrayList<>();
    for (ClassFile file : tests) {
      if (file.is(Modifier.ABSTRACT) || file.attributes.containsKey("EnclosingMethod")) continue;
      if (file.fields.stream().anyMatch(field -> field.name.startsWith("this$"))) continue;
      if (withRunner.stream().anyMatch(file.name::startsWith)) continue;
      if (entry.isEmpty() || EntryPoints.isNamed(file, entry)) names.add(file.name);
    }
    Collections.sort(names);
    return names;
  }

  /** The engines that are needed, since each takes time to start; empty for all there are. */
  static List<String> engines(List<ClassFile> tests, String runner) {
    boolean five = runner.equals("junit5");
    boolean four = runner.equals("junit4");
    for (ClassFile file : five || four ? List.<ClassFile>of() : tests) {
      String constants = new String(file.bytes, 0, file.poolEnd, StandardCharsets.ISO_8859_1);
      five |= constants.contains("org/junit/jupiter/");
      four |= List.of("org/junit/Test", "org/junit/runner/", "junit/framework/")
                  .stream()
                  .anyMatch(constants::contains);
    }
    List<String> engines = new ArrayList<>();
    if (five) engines.add("junit-jupiter");
    if (four) engines.add("junit-vintage");
    return engines;
  }

  /**
   * Puts the obstacle down to the test method that it lies in, or to those that call the private
   * helper that it lies in. False if there are none, or other code does too.
   */
  static boolean defer(Obstacles.Obstacle obstacle, List<ClassFile> tests, Sources sources,
      Map<String, String> deferred) throws IOException {
    List<ClassFile> files = new ArrayList<>(tests);
    files.removeIf(file -> sources.of(file) != obstacle.source);
    String[] text = obstacle.source.code().split("\n");
    String test = methodAt(obstacle.line, text, files, true);
    if (test != null) {
      deferred.putIfAbsent(test, obstacle.reason);
      return true;
    }
    String helper = methodAt(obstacle.line, text, files, false);
    if (helper == null) return false;
    Pattern use = Pattern.compile("\\b" + Pattern.quote(helper) + "\\b");
    List<String> callers = new ArrayList<>();
    for (int line = 1; line <= text.length; line++) {
      if (!use.matcher(text[line - 1]).find() || helper.equals(methodAt(line, text, files, false)))
        continue;
      callers.add(methodAt(line, text, files, true));
    }
    if (callers.isEmpty() || callers.contains(null)) return false;
    for (String caller : callers) deferred.putIfAbsent(caller, obstacle.reason);
    return true;
  }

  /**
   * The test method, or else the private one, that has this line in its head or its code; or null.
   */
  private static String methodAt(int line, String[] text, List<ClassFile> files, boolean wantsTest)
      throws IOException {
    for (ClassFile file : files) {
      for (ClassFile.Member method : file.methods) {
        boolean isHelper = method.is(Modifier.PRIVATE) && !method.is(ClassFile.SYNTHETIC);
        if (wantsTest ? !isTest(file, method) : !isHelper) continue;
        // Kotlin numbers what it inlines past the end of the file.
        List<Integer> lines = file.lines(method);
        lines.removeIf(each -> each > text.length);
        if (lines.isEmpty()) continue;
        int first = Collections.min(lines);
        boolean isHead = line == first - 1 && text[line - 1].contains(" " + method.name + "(");
        if (isHead || line >= first && line <= Collections.max(lines)) return method.name;
      }
    }
    return null;
  }
}
