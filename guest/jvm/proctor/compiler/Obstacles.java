package proctor.compiler;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What tests do that would not reach a solution in another process. Only trusted text is read, so a
 * solution cannot ask for the weaker mode.
 */
final class Obstacles {
  static final class Obstacle {
    final Source source;
    final int line;
    final String reason;

    Obstacle(Source source, int line, String what) {
      this.source = source;
      this.line = line;
      reason = source.name + ":" + line + " " + what;
    }
  }

  private static final class Rule {
    final String needs;
    final Pattern pattern;
    final String what;

    /** The rule holds in a file whose code has the text `needs`. */
    Rule(String needs, String pattern, String what) {
      this.needs = needs;
      this.pattern = Pattern.compile(pattern);
      this.what = what;
    }
  }

  private static final String FILES = "uses files beside data that the solution must not reach";
  private static final String FIELDS = "looks inside objects by reflection";
  private static final String STATE = "changes or watches a setting of its own process";
  private static final String STAYS = "makes an object that cannot cross";
  private static final String MOCKS = "uses a mocking library";
  private static final List<Rule> RULES = List.of(
      new Rule("java.io",
          "\\b(RandomAccess)?File(Reader|Writer|(In|Out)putStream)?\\s*\\(|File\\.create", FILES),
      new Rule("java.nio.file", "\\bFiles\\s*\\.|\\bPaths\\.get|\\bPath\\.of", FILES),
      new Rule("kotlin.io.path", "\\bcreateTemp|\\bPath\\(", FILES),
      new Rule("org.junit", "@TempDir\\b|\\bTemporaryFolder\\b", FILES),
      new Rule("",
          "\\.(getDeclared(Fields?|Methods|Constructors)|getFields?|getMethods"
              + "|get(Declared)?Annotations?|isAnnotationPresent|isSynchronized)\\s*\\("
              + "|\\.(declared(Fields|Methods|MemberProperties)|memberProperties)\\b",
          FIELDS),
      new Rule("org.assertj",
          "\\b(usingRecursive\\w+|\\w*FieldByField\\w*|isEqualTo\\w+Fields"
              + "|has\\w*(FieldOrProperty|FieldsOrProperties)\\w*|usingElementComparator\\w+Fields)"
              + "\\b"
              + "|\\b(extracting|flatExtracting|filteredOn)\\s*\\(\\s*\"",
          FIELDS),
      new Rule("", "\\b(ObjectOutputStream|ObjectMapper|Gson|GsonBuilder|EqualsVerifier)\\s*[(.]",
          FIELDS),
      new Rule("",
          "\\bSystem\\.(set|clear)Propert|\\b(Locale|TimeZone)\\.setDefault|\\.addHandler\\(",
          STATE),
      new Rule("", "\\.interrupt\\s*\\(|\\bThread\\.currentThread\\(\\)\\.(getName|name|getId)\\b",
          STATE),
      new Rule("", "\\bThread\\[\\s*\\d{2,}|\\bnewFixedThreadPool\\s*\\((?!\\d\\))",
          "provokes a race between many threads, which the link would hide"),
      new Rule("java.lang.ref.", "\\b(Weak|Soft|Phantom)Reference\\b", STATE),
      new Rule("",
          "\\bScanner\\s*\\((?!\\s*(new )?(File|Path))|\\b(Byte|Char|Int)Buffer\\."
              + "|\\b(Int|Long|Double)SummaryStatistics\\s*\\(|\\bAtomic\\w+Array\\b",
          STAYS),
      new Rule("java.time", "\\bDateTimeFormatter\\w*\\s*[.(]|\\.get(ErrorIndex|ParsedString)\\(",
          STAYS),
      new Rule("java.util", "\\b(Currency\\.getInstance|TimeZone\\.get|GregorianCalendar\\s*\\()",
          STAYS),
      new Rule("java.sql", "\\b(Timestamp|Time|Date)\\s*(\\(|\\.valueOf|\\.from)", STAYS),
      new Rule("java.text", "\\.getErrorOffset\\(", STAYS),
      new Rule("org.mockito", "\\b(mock|spy|mockStatic)\\s*[(<]|@(Mock|Spy|InjectMocks)\\b", MOCKS),
      new Rule("io.mockk", "\\b(mockk|spyk)\\w*\\s*[(<]|@MockK\\b", MOCKS),
      new Rule("kotlinx.coroutines", "\\b(runTest|runBlocking)\\b", "runs coroutines"));
  private static final Pattern CHANGING_STATIC = Pattern.compile(
      "(?m)(?<!final )\\bstatic\\s+(?!final\\b|class\\b|enum\\b|interface\\b|record\\b)"
      + "[^(){};=]+[;=]|^(?:internal |public )?var\\s");
  private static final Pattern REIFIED = Pattern.compile("\\breified\\b[^(]*?(\\w+)\\s*\\(");

  private Obstacles() {}

  /** Unless the processes work in one folder, each has its own copy of the support files. */
  static List<Obstacle> find(Sources trusted, Reference reference, boolean oneFolder) {
    List<Obstacle> found = new ArrayList<>();
    for (Source source : trusted.all) {
      String body = source.body();
      for (Rule rule : RULES) {
        if (!source.code().contains(rule.needs)) continue;
        for (int line : lines(source, body, rule.pattern)) {
          if (rule.what.equals(FILES) && (oneFolder || onlyReads(source, line))) continue;
          found.add(new Obstacle(source, line, rule.what));
        }
      }
      if (source.role.equals("support")) {
        for (int line : lines(source, body, CHANGING_STATIC)) {
          found.add(
              new Obstacle(source, line, "is a variable, and each process would have its own"));
        }
      }
      for (String name : Sources.found(REIFIED, reference.sources.body(), 1)) {
        for (int line : lines(source, body, Pattern.compile("\\b" + name + "\\s*[(<{]"))) {
          found.add(new Obstacle(source, line, "calls a function with a reified type"));
        }
      }
    }
    return found;
  }

  private static List<Integer> lines(Source source, String body, Pattern pattern) {
    List<Integer> lines = new ArrayList<>();
    for (Matcher use = pattern.matcher(body); use.find();) lines.add(source.lineAt(use.start()));
    return lines;
  }

  private static boolean onlyReads(Source source, int line) {
    String text = source.text.split("\n", line + 1)[line - 1];
    if (text.matches(".*(?i:write|output|delete|create).*")) return false;
    return text.matches(".*(getResource|[.]read|[.]lines|[.]length|Reader|InputStream|Scanner).*");
  }
}
