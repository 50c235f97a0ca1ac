package proctor.compiler;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * Fuzzes the class-file reader and the exit patch, under Jazzer. Reading must end, in a class or a
 * refusal. A class that was read must read the same after the patch, and call no exit.
 */
public final class ClassFileFuzz {
  private static final List<String> EXITS =
      List.of("java/lang/System.exit", "java/lang/Runtime.exit", "java/lang/Runtime.halt");

  private ClassFileFuzz() {}

  /** Writes the first inputs to the folder that is named. */
  public static void main(String[] arguments) throws IOException {
    for (String name : List.of("java.base/java/lang/System", "java.base/java/lang/Terminator$1",
             "java.base/java/util/Optional", "jdk.compiler/com/sun/tools/javac/Main")) {
      Path seed = Path.of(URI.create("jrt:/" + name + ".class"));
      Files.write(Path.of(arguments[0], seed.getFileName().toString()), Files.readAllBytes(seed));
    }
  }

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    ClassFile original;
    byte[] code;
    try {
      original = new ClassFile(data);
      code = ExitPatch.apply(original);
    } catch (IOException | IndexOutOfBoundsException | NumberFormatException refused) {
      return;
    }
    ClassFile patched = new ClassFile(code);
    if (!facts(patched).equals(facts(original))) throw new AssertionError("the class changed");
    for (int constant = 1; constant < patched.constants.length; constant++) {
      if (patched.tag(constant) == ClassFile.METHOD
          && EXITS.contains(patched.methodName(constant))) {
        throw new AssertionError("an exit is left");
      }
    }
  }

  private static List<Object> facts(ClassFile file) {
    return Arrays.asList(file.name, file.source, file.inlined, file.methods.keySet());
  }
}
