import java.io.*;
import java.math.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.stream.*;

public class Solution {
  static final int LIMIT = 7;
  static int calls;
  static final List<String> LOG = new ArrayList<>();

  static <T> T same(T value) { return value; }
  static String describe(Object value) { return value.getClass().getName() + " " + value; }
  static long mix(byte a, short b, char c, int d, long e, float f, double g, boolean h) {
    return (long) (a + b + c + d + e + f + g) + (h ? 1 : 0);
  }
  static int total(int... numbers) { calls++; return Arrays.stream(numbers).sum(); }
  enum Sign implements IntUnaryOperator { MINUS { public int applyAsInt(int n) { return -n; } } }
  static List<Object> summaries() {
    return List.of(IntStream.of(1, 2).summaryStatistics(), LongStream.empty().summaryStatistics(), DoubleStream.of(0.5).summaryStatistics());
  }
  static String literal() { return "yes"; }
  static void sort(int[] numbers) { Arrays.sort(numbers); }
  static void flip(char[][] grid) { grid[1][0] = '#'; char[] top = grid[0]; grid[0] = grid[1]; grid[1] = top; }
  static void append(List<Integer> numbers) { numbers.add(9); }
  static void group(Map<String, List<Integer>> groups) {
    groups.get("a").add(2);
    groups.computeIfAbsent("b", key -> new ArrayList<>()).add(3);
  }
  static void halfDone(List<Integer> numbers) { numbers.add(1); throw new IllegalStateException("half"); }
  static void shout(StringBuilder text) { text.append('!'); }
  static void log(String line) { LOG.add(line); }
  static List<Integer> frozen() { return List.of(1, 2); }
  static Set<Integer> roomy() { Set<Integer> set = new HashSet<>(1024); set.addAll(List.of(17, 1, 33, 100)); return set; }
  static TreeMap<String, Integer> byLength() {
    TreeMap<String, Integer> map = new TreeMap<>(Comparator.comparing(String::length));
    map.put("ccc", 3);
    map.put("a", 1);
    return map;
  }
  static List<Object> loop() { List<Object> list = new ArrayList<>(); list.add(list); return list; }
  static <T> T[] sorted(T[] items, Comparator<? super T> order) {
    T[] copy = items.clone();
    Arrays.sort(copy, order);
    return copy;
  }
  static <A, B> List<B> map(List<A> items, Function<A, B> function) {
    return items.stream().map(function).collect(Collectors.toList());
  }
  static IntUnaryOperator adder(int amount) { return number -> number + amount; }
  static int attempt(Callable<Integer> task) {
    try { return task.call(); } catch (Exception failed) { return failed.getMessage().length(); }
  }
  static void run(Runnable task) { task.run(); }
  static Stream<BigInteger> powers() { return Stream.iterate(BigInteger.ONE, n -> n.shiftLeft(40)); }
  static IntStream upTo(int end) { return IntStream.range(0, end); }
  static long count(Stream<String> words) { return words.filter(String::isEmpty).count(); }
  static Iterable<Integer> countdown(int from) {
    return () -> new Iterator<>() {
      int left = from;
      public boolean hasNext() { return left > 0; }
      public Integer next() { if (left == 0) throw new NoSuchElementException(); return left--; }
    };
  }
  static CompletableFuture<String> later() {
    return CompletableFuture.supplyAsync(() -> "later", CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS));
  }
  static void elsewhere(Runnable task) { new Thread(task).start(); }
  static int roll(Random dice) { return dice.nextInt(1000); }
  static void divide(int by) throws Failure {
    try { calls = 1 / by; } catch (ArithmeticException cause) { throw new Failure(by, cause); }
  }
  static void reject() throws Rejected { throw new Rejected("no", 4); }
  static int deep(int n) { return n == 0 ? 0 : 1 + deep(n - 1); }
  static Node reverse(Node head) {
    Node reversed = null;
    while (head != null) { Node next = head.next; head.next = reversed; reversed = head; head = next; }
    return reversed;
  }
  static Span widen(Span span, Side side) { return new Span(span.from() - side.ordinal(), span.marks()); }
  static void echo() { System.out.println("read " + new Scanner(System.in).nextLine()); }
  static void upper(Path file) throws IOException { Files.writeString(file, Files.readString(file).toUpperCase()); }
  static int firstByte(InputStream in) throws IOException { return in.read(); }
  static Map<Point, String> labels() { return Map.of(new Point(1, 2), "p"); }
  static List<Shape> shapes() { return List.of(new Square(2), () -> 1.5); }
  static String show(Shape shape) { return shape.label(); }
}

class Failure extends Exception {
  final int divisor;
  Failure(int divisor, Throwable cause) { super("by " + divisor, cause); this.divisor = divisor; }
}

record Point(int x, int y) implements Comparable<Point> {
  Point { if (x < 0) throw new IllegalArgumentException("negative"); }
  public int compareTo(Point other) { return x - other.x; }
}

enum Operation {
  PLUS("+") { int apply(int a, int b) { return a + b; } },
  TIMES("*") { int apply(int a, int b) { return a * b; } public String toString() { return "times"; } };
  final String sign;
  Operation(String sign) { this.sign = sign; }
  abstract int apply(int a, int b);
}

interface Shape {
  List<String> UNITS = List.of("cm");
  double area();
  default String label() { return "area " + area(); }
}

class Square implements Shape {
  double side;
  Square(double side) { this.side = side; }
  public double area() { return side * side; }
  class Corner { double far() { return side; } }
}

class Fraction {
  private final int top, bottom;
  Fraction(int top, int bottom) { this.top = top; this.bottom = bottom; }
  public boolean equals(Object o) { return o instanceof Fraction f && top * f.bottom == f.top * bottom; }
  public int hashCode() { return Double.hashCode((double) top / bottom); }
}

abstract class Template {
  protected final String first;
  Template(String prefix) { first = prefix + step(); }
  abstract int step();
  String twice() { return first + step() + step(); }
}

class Doctor extends Named { String title() { return "Dr"; } }

class Bag<T> extends AbstractList<T> {
  private final List<T> items;
  Bag(List<T> items) { this.items = items; }
  public T get(int index) { return items.get(index); }
  public int size() { return items.size(); }
}

class Mailbox {
  private String letter;
  synchronized String take() throws InterruptedException { while (letter == null) wait(); return letter; }
  synchronized void put(String text) { letter = text; notifyAll(); }
}
