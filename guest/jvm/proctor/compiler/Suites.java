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
   * Puts the obstacle down to the test method that it lies in, if there is one. The method's first
   * line of code may follow its head, where a parameter can be the obstacle.
   */
  static boolean defer(Obstacles.Obstacle obstacle, List<ClassFile> tests, Sources sources,
      Map<String, String> deferred) throws IOException {
    for (ClassFile file : tests) {
      if (sources.of(file) != obstacle.source) continue;
      String[] text = obstacle.source.code().split("\n");
      for (ClassFile.Member method : file.methods) {
        List<Integer> lines = file.lines(method);
        lines.removeIf(line -> line > text.length);
        if (lines.isEmpty() || !isTest(file, method)) continue;
        boolean isHead = text[obstacle.line - 1].contains(" " + method.name + "(")
            && obstacle.line == Collections.min(lines) - 1;
        if (isHead
            || obstacle.line >= Collections.min(lines) && obstacle.line <= Collections.max(lines)) {
          deferred.putIfAbsent(method.name, obstacle.reason);
          return true;
        }
      }
    }
    return false;
  }
}
