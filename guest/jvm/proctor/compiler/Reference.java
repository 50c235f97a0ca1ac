package proctor.compiler;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A trusted right solution, of which only the text is read. */
final class Reference {
  final Sources sources;
  private final String code;

  Reference(List<?> files) {
    sources = Sources.read(files);
    code = sources.body();
  }

  boolean isGiven() {
    return !sources.all.isEmpty();
  }

  /** As a class, or as one of Kotlin's functions or properties, or as one of Java's methods. */
  boolean declares(String name) {
    String quoted = Pattern.quote(name);
    List<String> forms = new ArrayList<>();
    forms.add("\\b(class|interface|enum|record|object|typealias|val|var)\\s+" + quoted + "\\b");
    forms.add("\\bfun\\b[^(={\\n]*\\b" + quoted + "\\s*\\(");
    forms.add("\\b(public|protected|static)\\b[^(={;]*\\s" + quoted + "\\s*\\(");
    return isGiven() && Pattern.compile(String.join("|", forms)).matcher(code).find();
  }
}
