package proctor.compiler;

import com.sun.source.util.JavacTask;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles Java in memory. */
final class Javac implements Compiler {
  // Inline concatenation spares each run the start-up cost of invokedynamic.
  private static final List<String> OPTIONS = List.of(
      "-proc:none", "-g", "-parameters", "-nowarn", "-Xmaxerrs", "100", "-XDstringConcat=inline");
  private static final Pattern BAD_CLASS =
      Pattern.compile("(?m)^  bad class file: (/.*)\\((.*)\\)$");

  private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
  private final StandardJavaFileManager library =
      javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);

  Javac(Libraries libraries) throws IOException {
    library.setLocation(StandardLocation.CLASS_PATH, libraries.jars);
    library.setLocation(StandardLocation.SOURCE_PATH, List.of());
  }

  @Override
  public Map<String, byte[]> compile(List<Source> sources, Map<String, byte[]> visible)
      throws Rejected, IOException, URISyntaxException {
    Files files = new Files(library, visible);
    StringWriter messages = new StringWriter();
    if (!javac.getTask(messages, files, null, OPTIONS, null, inputs(sources)).call()) {
      Matcher bad = BAD_CLASS.matcher(messages.toString());
      boolean isTests = sources.get(sources.size() - 1).role.equals("tests");
      // Not for the solution's own compile, or it could earn an error by naming such a class.
      if (isTests && bad.find())
        throw new Libraries.Unusable(bad.group(1), bad.group(2) + " is malformed, or too new");
      throw new Rejected(messages.toString());
    }
    Map<String, byte[]> classes = new LinkedHashMap<>();
    files.written.forEach((path, content) -> classes.put(path, content.toByteArray()));
    return classes;
  }

  @Override
  public Set<String> importable(Set<String> names) {
    return names;
  }

  @Override
  public String syntaxErrors(List<Source> sources, Rejected rejected)
      throws IOException, URISyntaxException {
    StringWriter messages = new StringWriter();
    ((JavacTask) javac.getTask(messages, library, null, OPTIONS, null, inputs(sources))).parse();
    return messages.toString().contains(": error: ") ? messages.toString() : null;
  }

  private static List<JavaFileObject> inputs(List<Source> sources) throws URISyntaxException {
    List<JavaFileObject> inputs = new ArrayList<>();
    for (Source source : sources) inputs.add(new Input(source));
    return inputs;
  }

  private static final class Input extends SimpleJavaFileObject {
    private final Source source;

    Input(Source source) throws URISyntaxException {
      super(new URI("source", null, "/" + source.name, null), Kind.SOURCE);
      this.source = source;
    }

    @Override
    public String getName() {
      return source.name;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return source.text;
    }

    /** A public class may have any name, since a sample does not choose its file's. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return kind == Kind.SOURCE && !simpleName.endsWith("-info");
    }
  }

  private static final class Compiled extends SimpleJavaFileObject {
    final String binaryName;
    private final byte[] content;

    Compiled(String path, byte[] content) {
      super(URI.create("class:/visible"), Kind.CLASS);
      binaryName =
          path.substring(0, path.length() - Kind.CLASS.extension.length()).replace('/', '.');
      this.content = content;
    }

    @Override
    public InputStream openInputStream() {
      return new ByteArrayInputStream(content);
    }
  }

  private static final class Files extends ForwardingJavaFileManager<JavaFileManager> {
    final Map<String, ByteArrayOutputStream> written = new LinkedHashMap<>();
    private final Map<String, byte[]> visible;

    Files(JavaFileManager library, Map<String, byte[]> visible) {
      super(library);
      this.visible = visible;
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String packageName,
        Set<JavaFileObject.Kind> kinds, boolean recurse) throws IOException {
      Iterable<JavaFileObject> listed = super.list(location, packageName, kinds, recurse);
      if (location != StandardLocation.CLASS_PATH) return listed;
      String folder = packageName.isEmpty() ? "" : packageName.replace('.', '/') + "/";
      List<JavaFileObject> all = new ArrayList<>();
      visible.forEach((path, content) -> {
        boolean inside = path.startsWith(folder) && path.indexOf('/', folder.length()) < 0;
        if (inside && path.endsWith(".class")) all.add(new Compiled(path, content));
      });
      listed.forEach(all::add);
      return all;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
      return file instanceof Compiled ? ((Compiled) file).binaryName
                                      : super.inferBinaryName(location, file);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
      return new SimpleJavaFileObject(URI.create("class:/output"), kind) {
        @Override
        public OutputStream openOutputStream() {
          ByteArrayOutputStream output = new ByteArrayOutputStream();
          written.put(className.replace('.', '/') + kind.extension, output);
          return output;
        }
      };
    }
  }
}
