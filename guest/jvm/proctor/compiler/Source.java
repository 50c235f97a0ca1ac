package proctor.compiler;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of the user's files. Its role is "solution", "support" or "tests". */
final class Source {
  private static final Pattern HEADER = Pattern.compile(
      "(?:\\s++|//.*+|/\\*(?s:.*?)\\*/|@file:.*+)*+(package\\s++([^\\s;/]++)[ \\t]*+;?)?");
  private static final Pattern IMPORT_OR_PACKAGE =
      Pattern.compile("(?<![\\w.`])(import|package)\\s++(?:static\\s++)?([\\w.*$`]++)");

  final String name;
  final String role;
  final String text;
  private String code;

  Source(String name, String role, String text) {
    this.name = name;
    this.role = role;
    this.text = text;
  }

  boolean isKotlin() {
    return name.endsWith(".kt");
  }

  String baseName() {
    return name.substring(name.lastIndexOf('/') + 1);
  }

  /** The text with its comments and the insides of its literals blanked, each in its place. */
  String code() {
    if (code == null) code = Blanking.of(text, isKotlin());
    return code;
  }

  /** `code`, with the package and the imports blanked too. */
  String body() {
    return Blanking.matches(code(), IMPORT_OR_PACKAGE);
  }

  /** As "java.util.List" or "java.util.*", static or not. */
  List<String> imports() {
    List<String> names = new ArrayList<>();
    for (Matcher found = IMPORT_OR_PACKAGE.matcher(code()); found.find();) {
      if (found.group(1).equals("import")) names.add(found.group(2).replace("`", ""));
    }
    return names;
  }

  int lineAt(int offset) {
    int line = 1;
    for (int i = 0; i < offset; i++) line += text.charAt(i) == '\n' ? 1 : 0;
    return line;
  }

  /** Empty for the default package. */
  String packageName() {
    String name = header().group(2);
    return name == null ? "" : name;
  }

  /** The same file in another package, with every line where it was. */
  Source inPackage(String packageName, String appended) {
    Matcher header = header();
    int start = header.group(1) == null ? header.end() : header.start(1);
    String line = packageName.isEmpty() ? "" : "package " + packageName + ";";
    return new Source(
        name, role, text.substring(0, start) + line + appended + text.substring(header.end()));
  }

  private Matcher header() {
    Matcher header = HEADER.matcher(text);
    header.lookingAt();
    return header;
  }
}
