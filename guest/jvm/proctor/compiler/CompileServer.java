package proctor.compiler;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import proctor.Channel;

/**
 * Keeps a compiler warm. It says ["ready"], and then answers each request with one of:
 *
 * <ul>
 *   <li>["compiled", classes, main], for `proctor.Program`
 *   <li>["rejected", message], for a fault of the submission
 *   <li>["bad_tests", message], where the tests have nothing to start
 * </ul>
 *
 * A compiler that crashes takes the process with it, since its state cannot be trusted then.
 */
public final class CompileServer {
  private CompileServer() {}

  /** The arguments are "java", or "kotlin" and the compiler's options. */
  public static void main(String[] arguments) throws Exception {
    Channel channel = new Channel();
    List<String> options = Arrays.asList(arguments).subList(1, arguments.length);
    Compiler compiler = arguments[0].equals("java") ? new Javac() : new Kotlinc(options);
    channel.send("ready");
    try {
      for (Object request; (request = channel.receive()) != null;) {
        channel.send(answer(compiler, (Map<?, ?>) request));
      }
    } catch (Throwable crash) {
      crash.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
    System.exit(0);
  }

  private static Object[] answer(Compiler compiler, Map<?, ?> request) throws Exception {
    Map<String, Source> sources = new LinkedHashMap<>();
    for (Object item : (List<?>) request.get("sources")) {
      Map<?, ?> file = (Map<?, ?>) item;
      String name = (String) file.get("name");
      sources.put(name, new Source(name, (String) file.get("role"), (String) file.get("text")));
    }
    List<ClassFile> files = new ArrayList<>();
    try {
      for (byte[] code : compile(compiler, new ArrayList<>(sources.values()))) {
        files.add(new ClassFile(code));
      }
    } catch (Compiler.Rejected rejected) {
      return new Object[] {"rejected", rejected.getMessage().trim()};
    }

    String purpose = (String) request.get("purpose");
    EntryPoints entryPoints = new EntryPoints(files, sources);
    List<Object> main = null;
    if (purpose.equals("tests")) {
      String entry = (String) request.get("entry");
      main = entryPoints.ofTests(entry);
      String where =
          entry.isEmpty() ? "the test file has no" : "the tests have no class " + entry + " with a";
      if (main == null) return new Object[] {"bad_tests", where + " main function"};
    } else if (purpose.equals("io")) {
      main = entryPoints.ofSolution();
      if (main == null) return new Object[] {"rejected", "the solution has no main function"};
    }

    Map<String, Object> classes = new LinkedHashMap<>();
    for (ClassFile file : files) {
      byte[] code = purpose.equals("io") ? file.bytes : ExitPatch.apply(file);
      classes.put(file.name,
          Map.of("code", code, "source", file.source, "inlined", file.inlined, "methods",
              file.methods));
    }
    return new Object[] {"compiled", classes, main};
  }

  /** Where the sources fail as they are, a solution in another package may work in the tests'. */
  private static List<byte[]> compile(Compiler compiler, List<Source> sources) throws Exception {
    try {
      return compiler.compile(sources);
    } catch (Compiler.Rejected rejected) {
      Source solution = sources.get(0);
      Source tests = sources.get(sources.size() - 1);
      if (!tests.role.equals("tests") || tests.packageName().equals(solution.packageName())) {
        throw rejected;
      }
      sources.set(0, solution.inPackage(tests.packageName(), ""));
      try {
        return compiler.compile(sources);
      } catch (Compiler.Rejected again) {
        boolean fewer = again.getMessage().length() < rejected.getMessage().length();
        throw fewer ? again : rejected;
      }
    }
  }
}
