package proctor.compiler;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Compiles Kotlin in a scratch folder. By reflection, so that Java alone needs no Kotlin. */
final class Kotlinc implements Compiler {
  private static final List<String> ASSERTIONS = List.of("check", "require", "assert");

  private final Class<?> compiler = Class.forName("org.jetbrains.kotlin.cli.jvm.K2JVMCompiler");
  private final Method exec = compiler.getMethod("exec", PrintStream.class, String[].class);
  private final List<String> options;

  Kotlinc(List<String> options) throws ReflectiveOperationException {
    this.options = options;
    // Keeps the indexes of the JDK and of the standard library from one compile to the next.
    System.setProperty("kotlin.environment.keepalive", "true");
  }

  @Override
  public List<byte[]> compile(List<Source> sources) throws Exception {
    File inputs = new File("sources");
    File outputs = new File("classes");
    try {
      inputs.mkdir();
      List<String> arguments = new ArrayList<>(options);
      arguments.addAll(List.of("-d", outputs.getPath()));
      for (Source source : sources) {
        File file = new File(inputs, source.name);
        String text = source.role.equals("tests") ? pinAssertions(source, sources) : source.text;
        Files.write(file.toPath(), text.getBytes(StandardCharsets.UTF_8));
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
      List<byte[]> classes = new ArrayList<>();
      collect(outputs, classes);
      return classes;
    } finally {
      remove(inputs);
      remove(outputs);
    }
  }

  /**
   * A `check` in the solution's package would win over the standard one, but an explicit import
   * wins over both. It is left out where the trusted files have a function of that name.
   */
  private static String pinAssertions(Source tests, List<Source> sources) {
    StringBuilder imports = new StringBuilder();
    for (String name : ASSERTIONS) {
      Pattern own = Pattern.compile("\\b(fun|import)\\b[^(={\\n]*\\b" + name + "\\b");
      boolean taken = false;
      for (Source source : sources) {
        taken |= !source.role.equals("solution") && own.matcher(source.text).find();
      }
      if (!taken) imports.append("import kotlin.").append(name).append(";");
    }
    return tests.inPackage(tests.packageName(), imports.toString()).text;
  }

  private static void collect(File file, List<byte[]> classes) throws IOException {
    if (file.isDirectory()) {
      for (File child : file.listFiles()) collect(child, classes);
    } else if (file.getName().endsWith(".class")) {
      classes.add(Files.readAllBytes(file.toPath()));
    }
  }

  private static void remove(File file) throws IOException {
    if (file.isDirectory()) {
      for (File child : file.listFiles()) remove(child);
    }
    Files.deleteIfExists(file.toPath());
  }
}
