package proctor.compiler;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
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
      "-proc:none", "-g", "-parameters", "-nowarn", "-Xmaxerrs", "20", "-XDstringConcat=inline");

  private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
  private final StandardJavaFileManager library =
      javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);

  Javac() throws IOException {
    library.setLocation(StandardLocation.CLASS_PATH, List.of());
    library.setLocation(StandardLocation.SOURCE_PATH, List.of());
  }

  @Override
  public List<byte[]> compile(List<Source> sources) throws Rejected, URISyntaxException {
    List<JavaFileObject> inputs = new ArrayList<>();
    for (Source source : sources) inputs.add(new Input(source));
    Outputs outputs = new Outputs(library);
    StringWriter messages = new StringWriter();
    if (!javac.getTask(messages, outputs, null, OPTIONS, null, inputs).call()) {
      throw new Rejected(messages.toString());
    }
    List<byte[]> classes = new ArrayList<>();
    for (ByteArrayOutputStream output : outputs.written) classes.add(output.toByteArray());
    return classes;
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

  private static final class Outputs extends ForwardingJavaFileManager<JavaFileManager> {
    final List<ByteArrayOutputStream> written = new ArrayList<>();

    Outputs(JavaFileManager library) {
      super(library);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
      return new SimpleJavaFileObject(URI.create("class:/output"), kind) {
        @Override
        public OutputStream openOutputStream() {
          ByteArrayOutputStream output = new ByteArrayOutputStream();
          written.add(output);
          return output;
        }
      };
    }
  }
}
