package proctor.compiler;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of the user's files. Its role is "solution", "support" or "tests". */
final class Source {
  private static final Pattern HEADER = Pattern.compile(
      "(?:\\s++|//.*+|/\\*(?s:.*?)\\*/|@file:.*+)*+(package\\s++([^\\s;/]++)[ \\t]*+;?)?");

  final String name;
  final String role;
  final String text;

  Source(String name, String role, String text) {
    this.name = name;
    this.role = role;
    this.text = text;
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
