package proctor.compiler;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the arguments that an assertion both hands to the solution and takes its expected value
 * from, as in `assertEquals(xs, f(xs))`. `proctor.link.Arguments` sends copies of those.
 */
final class Guards {
  private static final Pattern ASSERTION = Pattern.compile("\\b(assert\\w*|check|require|if)\\b");
  private static final Pattern TOKEN = Pattern.compile("[\\w$]+|===?|!==?|&&|\\|\\||\\S|\\n");
  /** Tests that ask these of an argument afterwards may well be asking about the change. */
  private static final Pattern OBSERVERS = Pattern.compile("size|length|isEmpty|get|contains\\w*");

  private static final class Call {
    final String name;
    final int offset;
    final List<String> bare = new ArrayList<>();
    int count = 1;

    Call(String name, int offset) {
      this.name = name;
      this.offset = offset;
    }
  }

  private Guards() {}

  /** Each as "File.java:12 method count index". `methods` are the names of the solution's. */
  static List<String> find(Source source, Set<String> methods) {
    List<String> guarded = new ArrayList<>();
    String body = source.body();
    Matcher start = ASSERTION.matcher(body);
    for (int at = 0; start.find(at);) at = statement(source, body, start.start(), methods, guarded);
    return guarded;
  }

  /** Gives where the statement ends. */
  private static int statement(
      Source source, String body, int start, Set<String> methods, List<String> guarded) {
    List<String> tokens = new ArrayList<>();
    List<Integer> offsets = new ArrayList<>();
    int end = body.length();
    int depth = 0;
    for (Matcher token = TOKEN.matcher(body).region(start, end); token.find();) {
      String text = token.group();
      depth += text.equals("(") ? 1 : text.equals(")") ? -1 : 0;
      boolean ends = text.matches("[;{]") || text.equals("\n") && source.isKotlin();
      if (depth < 0 || depth == 0 && ends) {
        end = token.end();
        break;
      }
      if (text.equals("\n")) continue;
      tokens.add(text);
      offsets.add(token.start());
    }
    tokens.addAll(List.of("", ""));
    for (String token : tokens) {
      // A later operand may ask about the change, and a test of identity needs the very object.
      if (token.matches("&&|\\|\\||[=!]==|\\w*Same\\w*|;")) return end;
    }

    List<Call> ofSolution = new ArrayList<>();
    List<String> elsewhere = new ArrayList<>();
    ArrayDeque<Call> open = new ArrayDeque<>();
    for (int i = 1; i < tokens.size() - 2; i++) {
      String token = tokens.get(i);
      String before = tokens.get(i - 1);
      String after = tokens.get(i + 1);
      if (token.equals("(")) {
        open.push(new Call(before, offsets.get(i)));
        if (methods.contains(before) && !before.equals("equals")) ofSolution.add(open.peek());
      } else if (token.equals(")")) {
        open.poll();
      } else if (token.equals(",") && !open.isEmpty()) {
        open.peek().count++;
      } else if (before.matches("[(,]") && after.matches("[),]") && !open.isEmpty()) {
        Call call = open.peek();
        while (call.bare.size() < call.count) call.bare.add("");
        call.bare.set(call.count - 1, token);
        if (!ofSolution.contains(call)) elsewhere.add(token);
      } else if (source.isKotlin() && (before.matches("[=!]=") || after.matches("[=!]="))
              && !after.matches("[.\\[]")
          || !ofSolution.isEmpty() && after.equals(".")
              && !OBSERVERS.matcher(tokens.get(i + 2)).matches()) {
        elsewhere.add(token);
      }
    }
    for (Call call : ofSolution) {
      for (int index = 0; index < call.bare.size(); index++) {
        if (!elsewhere.contains(call.bare.get(index))) continue;
        // A compiler may give the call its own line, or the statement's.
        for (int offset : List.of(start, call.offset)) {
          guarded.add(source.baseName() + ":" + source.lineAt(offset) + " " + call.name + " "
              + call.count + " " + index);
        }
      }
    }
    return end;
  }
}
