package proctor.compiler;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compiles Kotlin in a scratch folder. By reflection, so that Java alone needs no Kotlin. */
final class Kotlinc implements Compiler {
  private static final int MOST_REMEMBERED = 10_000;

  private final Class<?> compiler = Class.forName("org.jetbrains.kotlin.cli.jvm.K2JVMCompiler");
  private final Method exec = compiler.getMethod("exec", PrintStream.class, String[].class);
  private final Libraries libraries;
  private final List<String> options;
  private final Map<String, Boolean> isImportable = new HashMap<>();
  private Javac javac;

  Kotlinc(Libraries libraries, List<String> options) throws ReflectiveOperationException {
    this.libraries = libraries;
    this.options = options;
    // Keeps the indexes of the JDK and of the standard library from one compile to the next.
    System.setProperty("kotlin.environment.keepalive", "true");
  }

  /** A project's Java files are compiled after its Kotlin, which only reads them. */
  @Override
  public Map<String, byte[]> compile(List<Source> sources, Map<String, byte[]> visible)
      throws Exception {
    List<Source> java = new ArrayList<>(sources);
    java.removeIf(Source::isKotlin);
    Map<String, byte[]> classes =
        java.size() < sources.size() ? compileKotlin(sources, visible) : new TreeMap<>();
    if (java.isEmpty()) return classes;
    if (javac == null) javac = new Javac(libraries);
    Map<String, byte[]> both = new HashMap<>(visible);
    both.putAll(classes);
    classes.putAll(javac.compile(java, both));
    return classes;
  }

  /** Asks the compiler, about each name once. */
  @Override
  public Set<String> importable(Set<String> names) throws Exception {
    if (isImportable.size() > MOST_REMEMBERED) isImportable.clear();
    List<String> unknown = new ArrayList<>(names);
    unknown.removeIf(isImportable::containsKey);
    StringBuilder text = new StringBuilder();
    for (String name : unknown) {
      text.append("import ").append(name).append(" as n").append(text.length()).append('\n');
      isImportable.put(name, true);
    }
    try {
      if (!unknown.isEmpty())
        compileKotlin(List.of(new Source("names.kt", "support", text.toString())), Map.of());
    } catch (Rejected rejected) {
      Matcher fault = Pattern.compile("(?m)^names\\.kt:(\\d+):").matcher(rejected.getMessage());
      while (fault.find())
        isImportable.put(unknown.get(Integer.parseInt(fault.group(1)) - 1), false);
    }
    Set<String> found = new HashSet<>(names);
    found.removeIf(name -> !isImportable.get(name));
    return found;
  }

  @Override
  public String syntaxErrors(List<Source> sources, Rejected rejected) throws Exception {
    if (!rejected.getMessage().contains("error: syntax error")) return null;
    if (sources.stream().noneMatch(source -> rejected.getMessage().contains(source.name + ":")))
      return null;
    // Again, since the solution has a say in the text of the first complaints.
    try {
      compileKotlin(sources, Map.of());
      return null;
    } catch (Rejected alone) {
      return alone.getMessage().contains("error: syntax error") ? alone.getMessage() : null;
    }
  }

  private Map<String, byte[]> compileKotlin(List<Source> sources, Map<String, byte[]> visible)
      throws Exception {
    File inputs = new File("sources");
    File friends = new File("visible");
    File outputs = new File("classes");
    try {
      friends.mkdir();
      for (Map.Entry<String, byte[]> file : visible.entrySet()) {
        write(new File(friends, file.getKey()), file.getValue());
      }
      List<String> arguments = new ArrayList<>(options);
      // Tests see what the solution declares `internal`, as they do under Gradle.
      arguments.addAll(List.of("-d", outputs.getPath(), "-classpath", classPath(friends, sources),
          "-Xfriend-paths=" + friends.getAbsolutePath()));
      for (Source source : sources) {
        File file = new File(inputs, source.name);
        write(file, source.text.getBytes(StandardCharsets.UTF_8));
        arguments.add(file.getPath());
      }
      ByteArrayOutputStream messages = new ByteArrayOutputStream();
      PrintStream stream = new PrintStream(messages, true, StandardCharsets.UTF_8);
      Object code = exec.invoke(
          compiler.getConstructor().newInstance(), stream, arguments.toArray(new String[0]));
      if (!code.toString().equals("OK")) {
        throw new Rejected(
            messages.toString(StandardCharsets.UTF_8).replaceAll("(?m)^sources/", ""));
      }
      Map<String, byte[]> classes = new TreeMap<>();
      if (outputs.exists()) collect(outputs, "", classes);
      return classes;
    } finally {
      for (File folder : List.of(inputs, friends, outputs)) remove(folder);
    }
  }

  /** `kotlin.test.Test` is JUnit 4's or JUnit 5's, by which of two jars is there. */
  private String classPath(File first, List<Source> sources) {
    boolean five = sources.stream().anyMatch(
        source -> source.role.equals("tests") && source.code().contains("org.junit.jupiter"));
    String unwanted = five ? "kotlin-test-junit.jar" : "kotlin-test-junit5.jar";
    StringBuilder path = new StringBuilder(first.getAbsolutePath());
    for (File jar : libraries.jars) {
      if (!jar.getName().equals(unwanted)) path.append(':').append(jar);
    }
    return path.toString();
  }

  private static void write(File file, byte[] content) throws IOException {
    file.getParentFile().mkdirs();
    Files.write(file.toPath(), content);
  }

  private static void collect(File folder, String path, Map<String, byte[]> files)
      throws IOException {
    for (File child : folder.listFiles()) {
      if (child.isDirectory()) {
        collect(child, path + child.getName() + "/", files);
      } else {
        files.put(path + child.getName(), Files.readAllBytes(child.toPath()));
      }
    }
  }

  private static void remove(File file) throws IOException {
    if (file.isDirectory()) {
      for (File child : file.listFiles()) remove(child);
    }
    Files.deleteIfExists(file.toPath());
  }
}
