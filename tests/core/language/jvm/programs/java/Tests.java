import java.io.*;
import java.math.*;
import java.nio.file.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import java.util.stream.*;

/** Prints what it sees, which must be the same sealed as in one process. */
public class Tests {
  record Person(String name, int age) {}

  static class Boom extends RuntimeException {
    Boom() { super("boom"); }
  }

  static void see(Callable<Object> step) {
    try {
      System.out.println(Arrays.deepToString(new Object[] {step.call()}));
    } catch (Throwable error) {
      System.out.println("threw " + error + " from " + error.getCause());
    }
  }

  public static void main(String[] arguments) {
    values();
    changedArguments();
    ownClasses();
    exceptions();
    lambdasAndStreams();
    surroundings();
    System.out.println("done");
  }

  static void values() {
    for (Object value : List.of(1, 1L, 1f, -0.0, Double.NaN, 'c', (byte) 1, (short) 1, "é😀\0", true,
             BigInteger.TEN.pow(40).negate(), new BigDecimal("1.50"), Optional.of(List.of(1)),
             OptionalInt.empty(), LocalDate.of(2024, 2, 29), Duration.ofMinutes(3), DayOfWeek.MONDAY,
             new UUID(1, 2), Map.entry(1, "a"), String.class, int[].class, Side.LEFT, Locale.UK,
             new java.awt.Point(1, 2))) {
      see(() -> Solution.same(value).equals(value) + " " + Solution.same(value));
    }
    for (Object value : List.of(new ArrayList<>(List.of(1)), new LinkedList<>(List.of(1)), new Stack<>(),
             new ArrayDeque<>(List.of(1, 2)), new PriorityQueue<>(List.of(3, 1, 2)), Arrays.asList(1, null),
             new HashSet<>(List.of("b", "a")), new TreeSet<>(List.of(2, 1)), new HashMap<>(Map.of(1, 2)),
             EnumSet.of(Side.RIGHT), new AtomicInteger(3), BitSet.valueOf(new long[] {5}))) {
      see(() -> Solution.describe(value) + (Solution.same(value) == value));
    }
    see(() -> Solution.same("\ud800").charAt(0) + 0);
    see(() -> Solution.mix((byte) 1, (short) 2, 'a', 4, 1L << 40, 0.5f, 0.5, true));
    see(() -> Solution.total(1, 2, Solution.LIMIT) + " " + Solution.calls++ + " " + Solution.calls);
    see(() -> Solution.literal() == "yes");
    see(() -> Solution.frozen().add(3));
    see(Solution::roomy);
    see(() -> { var map = Solution.byLength(); map.put("bb", 2); return map; });
    see(() -> { List<Object> list = Solution.loop(); return list.get(0) == list; });
    see(() -> Solution.deep(50_000));
  }

  static void changedArguments() {
    see(() -> { int[] numbers = {3, 1, 2}; Solution.sort(numbers); return numbers; });
    see(() -> { char[][] grid = {{'a'}, {'b'}}; char[] row = grid[1]; Solution.flip(grid); return List.of(row == grid[0], row[0]); });
    see(() -> { List<Integer> list = new ArrayList<>(); Solution.append(list); list.add(1); Solution.append(list); return list; });
    see(() -> { Solution.append(List.of(1)); return null; });
    see(() -> { Solution.append(Arrays.asList(1)); return null; });
    see(() -> {
      List<Integer> inner = new ArrayList<>(List.of(1));
      Map<String, List<Integer>> groups = new TreeMap<>(Map.of("a", inner));
      Solution.group(groups);
      return groups + " " + inner;
    });
    List<Integer> half = new ArrayList<>();
    see(() -> { Solution.halfDone(half); return null; });
    see(() -> half);
    see(() -> { StringBuilder text = new StringBuilder("a"); Solution.shout(text); return text; });
    see(() -> { List<String> log = Solution.LOG; Solution.log("a"); log.add("b"); Solution.log("c"); return log; });
    see(() -> { List<Integer> kept = new ArrayList<>(); Bag<Integer> bag = new Bag<>(kept); kept.add(5); return bag.get(0); });
    see(() -> { Node head = new Node(1, new Node(2, null)); return Solution.reverse(head) + " " + head; });
    see(() -> {
      Node head = null;
      for (int i = 0; i < 20_000; i++) head = new Node(i, head);
      return Solution.reverse(head).next.value;
    });
    see(() -> {
      long sum = 0;
      for (int i = 0; i < 1500; i++) { int[] numbers = new int[300]; numbers[0] = i; Solution.sort(numbers); sum += numbers[299]; }
      return sum;
    });
  }

  static void ownClasses() {
    see(() -> new Point(1, 2) + " " + new Point(1, 2).equals(new Point(1, 2)) + new Point(1, 2).equals(new Point(1, 3)));
    see(() -> new Point(-1, 0));
    see(() -> Solution.labels().get(new Point(1, 2)));
    see(() -> new TreeSet<>(List.of(new Point(2, 0), new Point(1, 0))));
    see(() -> List.of(new Fraction(1, 1).equals(new Fraction(2, 2)), new Fraction(1, 2).equals(new Fraction(1, 3)), new Fraction(0, 2).equals("0")));
    see(() -> new HashSet<>(List.of(new Fraction(1, 2), new Fraction(2, 4))).size());
    see(() -> Operation.values());
    see(() -> Operation.valueOf("TIMES").apply(3, 4) + Operation.PLUS.sign + (Solution.same(Operation.PLUS) == Operation.PLUS));
    see(() -> Operation.valueOf("MINUS"));
    see(() -> { switch (Solution.same(Operation.TIMES)) { case TIMES: return EnumSet.allOf(Operation.class); default: return 0; } });
    see(() -> { Square square = new Square(2); square.side *= 2; return square.label() + square.new Corner().far() + Shape.UNITS; });
    see(() -> Solution.shapes().stream().map(shape -> (shape instanceof Square) + shape.label()).toArray());
    see(() -> Solution.show(() -> 3));
    see(() -> Solution.show(new Square(3) { public String label() { return "my " + super.label() + side; } }));
    see(() -> new Template("n") { int count; int step() { return ++count; } }.twice());
    see(() -> { Doctor doctor = new Doctor(); doctor.name = "Who"; return doctor.greeting() + doctor.name; });
    see(() -> { var bag = new Bag<>(List.of(1, 2)); return List.of(bag.equals(List.of(1, 2)), List.of(1, 2).equals(bag), bag.contains(2), bag + ""); });
    see(() -> Solution.widen(new Span(3, List.of(1)), Side.RIGHT));
    see(() -> Solution.sorted(new Person[] {new Person("b", 2), new Person("a", 1)}, Comparator.comparing(Person::age)));
    see(() -> new Bag<>(List.of(new Person("a", 1))).indexOf(new Person("a", 1)));
  }

  static void exceptions() {
    see(() -> { Solution.divide(0); return null; });
    see(() -> { try { Solution.divide(0); return null; } catch (Failure failure) { return failure.divisor; } });
    see(() -> { try { Solution.reject(); return null; } catch (Rejected rejected) { return rejected.code + rejected.getMessage(); } });
    see(() -> { Boom boom = new Boom(); try { Solution.run(() -> { throw boom; }); return null; } catch (Boom back) { return back == boom; } });
    see(() -> Solution.attempt(() -> { throw new Failure(12, null); }));
    see(() -> Solution.attempt(() -> { throw new Boom(); }));
    see(() -> { Solution.run(() -> { assert false : "inside"; }); return null; });
    see(() -> Solution.deep(-1));
  }

  static void lambdasAndStreams() {
    see(() -> Solution.map(List.of(1, 2), n -> Solution.adder(n).andThen(m -> 2 * m).applyAsInt(10)));
    see(() -> Solution.powers().limit(3).collect(Collectors.toList()));
    see(() -> Solution.upTo(2000).filter(n -> n % 2 == 0).sum());
    see(() -> IntStream.of(1, 2).map(Solution.Sign.MINUS).sum());
    see(() -> ((IntSummaryStatistics) Solution.summaries().get(0)).getSum() + " " + Solution.summaries());
    see(() -> Solution.count(Stream.of("", "a", "")));
    see(() -> { List<Integer> seen = new ArrayList<>(); Solution.countdown(3).forEach(seen::add); return seen; });
    see(() -> Solution.countdown(0).iterator().next());
    see(() -> Solution.later().thenApply(String::length).get());
    see(() -> { CountDownLatch done = new CountDownLatch(1); Solution.elsewhere(done::countDown); done.await(); return "called"; });
    see(() -> {
      Mailbox box = new Mailbox();
      FutureTask<String> taken = new FutureTask<>(box::take);
      new Thread(taken).start();
      Thread.sleep(20);
      box.put("letter");
      return taken.get();
    });
  }

  static void surroundings() {
    see(() -> { Random dice = new Random(1); return Solution.roll(dice) + " " + dice.nextInt(1000); });
    see(() -> Solution.firstByte(new ByteArrayInputStream(new byte[] {42})));
    see(() -> { Path file = Files.createTempFile("a", "b"); Files.writeString(file, "low"); Solution.upper(file); return Files.readString(file); });
    see(() -> {
      PrintStream real = System.out;
      ByteArrayOutputStream printed = new ByteArrayOutputStream();
      System.setIn(new ByteArrayInputStream("typed\n".getBytes()));
      System.setOut(new PrintStream(printed));
      Solution.echo();
      System.setOut(real);
      return printed.toString().trim();
    });
  }
}
