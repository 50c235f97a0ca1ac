package proctor.compiler;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import proctor.Channel;

/**
 * Keeps a compiler warm. It says ["ready"], and then answers each request with one of:
 *
 * <ul>
 *   <li>["compiled", program], the request of `proctor.Driver`; for sealed tests, also the
 * solution's <li>["rejected", message], for a fault of the submission <li>["bad_input", message],
 * for one of the tests or a library <li>["missing", package], where the tests need a library that
 * is not there <li>["unsealable", reason]
 * </ul>
 *
 * A compiler that crashes takes the process with it, since its state cannot be trusted then.
 */
public final class CompileServer {
  /** The tests can judge no solution. */
  static final class BadTests extends Exception {
    private static final long serialVersionUID = 1;

    BadTests(String message) {
      super(message);
    }
  }

  private final Libraries libraries;
  private final Compiler compiler;

  private CompileServer(String[] arguments) throws Exception {
    libraries = new Libraries(arguments[0]);
    List<String> options = Arrays.asList(arguments).subList(2, arguments.length);
    compiler = arguments[1].equals("java") ? new Javac(libraries) : new Kotlinc(libraries, options);
  }

  /** The arguments are the libraries' class path, and "java", or "kotlin" and its options. */
  public static void main(String[] arguments) throws Exception {
    Channel channel = new Channel();
    CompileServer server = new CompileServer(arguments);
    channel.send("ready");
    try {
      for (Object request; (request = channel.receive()) != null;) {
        channel.send(server.answer((Map<?, ?>) request));
      }
    } catch (Throwable crash) {
      crash.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
    System.exit(0);
  }

  private Object[] answer(Map<?, ?> request) throws Exception {
    Sources sources = Sources.read((List<?>) request.get("sources"));
    String purpose = (String) request.get("purpose");
    try {
      libraries.open();
      return purpose.endsWith("tests") ? buildTests(request, sources) : build(purpose, sources);
    } catch (Compiler.Rejected rejected) {
      return new Object[] {"rejected", rejected.getMessage().trim()};
    } catch (BadTests | Libraries.Unusable fault) {
      return new Object[] {"bad_input", fault.getMessage().trim()};
    }
  }

  private Object[] build(String purpose, Sources sources) throws Exception {
    List<ClassFile> files = new Classes(compiler.compile(sources.all, Map.of())).all();
    boolean isProgram = purpose.equals("io");
    boolean repeatable = isProgram && Repeatable.is(files);
    Map<String, Object> classes = new LinkedHashMap<>();
    for (ClassFile file : files) {
      byte[] code = isProgram && !repeatable ? file.bytes : new Patch(file).exits().result();
      classes.put(file.name, sources.describe(file, code));
    }
    Map<String, Object> program =
        new HashMap<>(Map.of("classes", classes, "sources", sources.describe()));
    if (repeatable) program.put("repeatable", true);
    if (isProgram) {
      program.put("main", new EntryPoints(files, sources).ofSolution());
      if (program.get("main") == null)
        throw new Compiler.Rejected("the solution has no main function");
    }
    return new Object[] {"compiled", program};
  }

  /** Where the sources fail as they are, a solution in another package may work in the tests'. */
  private Object[] buildTests(Map<?, ?> request, Sources sources) throws Exception {
    try {
      return new TestBuild(compiler, libraries, request, sources).answer();
    } catch (Compiler.Rejected rejected) {
      List<Source> tests = sources.with("tests").all;
      String unparsed = compiler.syntaxErrors(tests, rejected);
      if (unparsed != null) throw new BadTests("the tests have a syntax error:\n" + unparsed);
      Source solution = sources.all.get(0);
      String home = tests.get(0).packageName();
      if (sources.with("solution").all.size() > 1 || home.equals(solution.packageName()))
        throw rejected;
      List<Source> moved = new ArrayList<>(sources.all);
      moved.set(0, solution.inPackage(home, ""));
      try {
        return new TestBuild(compiler, libraries, request, new Sources(moved)).answer();
      } catch (Compiler.Rejected again) {
        boolean fewer = again.getMessage().length() < rejected.getMessage().length();
        throw fewer ? again : rejected;
      }
    }
  }
}
