package proctor.compiler;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces parts of a source with spaces, so that patterns see only code, on its own lines. */
final class Blanking {
  private Blanking() {}

  /** Without comments, and with nothing between the quotes of literals. */
  static String of(String text, boolean kotlin) {
    char[] code = text.toCharArray();
    for (int at = 0, end; at < code.length; at = end) {
      end = at + 1;
      if (text.startsWith("//", at) || text.startsWith("/*", at)) {
        end = after(text, at + 2, code[at + 1] == '/' ? "\n" : "*/", false);
        blank(code, at, end);
      } else if (code[at] == '"' || code[at] == '\'') {
        String quote = text.startsWith("\"\"\"", at) ? "\"\"\"" : String.valueOf(code[at]);
        end = after(text, at + quote.length(), quote, !kotlin || quote.length() == 1);
        blank(code, at + 1, end - 1);
      } else if (code[at] == '`') {
        end = after(text, at + 1, "`", false);
        // A test's name in backquotes is prose.
        if (text.substring(at, end).contains(" ")) blank(code, at + 1, end - 1);
      }
    }
    return new String(code);
  }

  static String matches(String text, Pattern pattern) {
    char[] code = text.toCharArray();
    for (Matcher found = pattern.matcher(text); found.find();)
      blank(code, found.start(), found.end());
    return new String(code);
  }

  private static int after(String text, int at, String closer, boolean escapes) {
    for (; at < text.length(); at += escapes && text.charAt(at) == '\\' ? 2 : 1) {
      if (text.startsWith(closer, at)) return at + closer.length();
      if (closer.length() == 1 && text.charAt(at) == '\n') return at;
    }
    return text.length();
  }

  private static void blank(char[] code, int start, int end) {
    for (int i = start; i < end; i++) {
      if (code[i] != '\n') code[i] = ' ';
    }
  }
}
