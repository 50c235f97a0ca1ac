package proctor.compiler;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import proctor.bytecode.Code;
import proctor.bytecode.Pool;

/**
 * Fuzzes the readers of class files and of Kotlin's metadata, under Jazzer. Reading must end, in a
 * class or a refusal. A class that was read must read the same after the patch, and call no exit.
 * Its stub must be readable, and call nothing but the link.
 */
public final class ClassFileFuzz {
  private static final List<String> EXITS =
      List.of("java/lang/System.exit", "java/lang/Runtime.exit", "java/lang/Runtime.halt");

  private ClassFileFuzz() {}

  /** Writes the first inputs to the folder that is named. */
  public static void main(String[] arguments) throws IOException {
    for (String name : List.of("java.base/java/lang/System", "java.base/java/lang/Terminator$1",
             "java.base/java/util/Optional", "java.base/java/time/DayOfWeek",
             "jdk.compiler/com/sun/tools/javac/Main")) {
      Path seed = Path.of(URI.create("jrt:/" + name + ".class"));
      Files.write(Path.of(arguments[0], seed.getFileName().toString()), Files.readAllBytes(seed));
    }
    // Only where Kotlin's library is on the class path.
    for (String name : List.of("Pair", "TuplesKt", "Result")) {
      try (var in = ClassLoader.getSystemResourceAsStream("kotlin/" + name + ".class")) {
        if (in != null) Files.write(Path.of(arguments[0], name), in.readAllBytes());
      }
    }
  }

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    ClassFile original;
    byte[] code;
    byte[] stub;
    try {
      original = new ClassFile(data);
      original.parameterMasks();
      for (ClassFile.Member method : original.methods) original.lines(method);
      code = new Patch(original).exits().result();
      stub = Stub.write(original, List.of(), false);
    } catch (IOException | IndexOutOfBoundsException | NumberFormatException refused) {
      return;
    }
    ClassFile patched = new ClassFile(code);
    if (!facts(patched).equals(facts(original))) throw new AssertionError("the class changed");
    for (int constant = 1; constant < patched.constants.length; constant++) {
      if (patched.tag(constant) != Pool.METHOD) continue;
      String[] target = patched.target(constant);
      if (EXITS.contains(target[0] + "." + target[1])) throw new AssertionError("an exit is left");
    }
    checkStub(new ClassFile(stub));
  }

  private static void checkStub(ClassFile stub) throws IOException {
    for (ClassFile.Member method : stub.methods) {
      if (method.body == null) continue;
      for (int at : method.body.find(Code.INVOKEVIRTUAL, Code.INVOKESTATIC)) {
        String[] target = stub.target(stub.uint16(at + 1));
        boolean boxes = target[0].startsWith("java/lang/") && target[1].matches("valueOf|.*Value");
        if (!boxes && !target[0].equals("proctor/link/Remote")) {
          throw new AssertionError("a stub calls " + target[0]);
        }
      }
    }
  }

  private static List<Object> facts(ClassFile file) {
    return Arrays.asList(file.name, file.source, file.inlined, file.methods.size());
  }
}
