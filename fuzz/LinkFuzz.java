package proctor.link;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import proctor.Program;

/**
 * Fuzzes the tests' end of the JVM's link, under Jazzer, with a frame from a hostile solution.
 * Reading it must give values or end the run as the solution's failure, and never throw.
 */
public final class LinkFuzz {
  private static final class Ended extends Error {}

  private static final TestSide.Listener ENDING = new TestSide.Listener() {
    @Override
    public void overhead(long milliseconds) {}

    @Override
    public void lost() {
      throw new Ended();
    }

    @Override
    public void abort(String status, String message) {
      throw new Ended();
    }

    @Override
    public void signal(String kind, String detail) {}
  };

  private LinkFuzz() {}

  /** Writes the first inputs to the folder that is named: honest frames of each kind of value. */
  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    Map<String, Object> sorted = new TreeMap<>(Comparator.reverseOrder());
    sorted.put("a", new int[][] {{1, 2}});
    List<Object> values = List.of(new ArrayList<>(List.of(1, 2L, 0.5, 'c', "text")), sorted,
        Set.of(Optional.of(new BigDecimal("1.5")), LocalDate.EPOCH, Thread.State.NEW),
        new IllegalStateException("why", new Error()), new StringBuilder("a"), Stream.of(1),
        (Runnable) () -> {});
    for (Object value : values) {
      Side solution = new SolutionSide(program(), noInput(), OutputStream.nullOutputStream(), 0);
      Outbound frame = new Outbound(solution);
      frame.add(value, Object.class);
      byte[] bytes = frame.finish(Frame.RETURNED, 1, List.of()).toArray();
      Path seed = Path.of(arguments[0], "seed" + values.indexOf(value));
      Files.write(seed, Arrays.copyOfRange(bytes, 4, bytes.length));
    }
  }

  public static void fuzzerTestOneInput(byte[] data) {
    Map<String, Object> request = Map.of("stack", 0, "named", List.of(), "guarded", List.of());
    TestSide side =
        new TestSide(program(), request, ENDING, noInput(), new ByteArrayOutputStream());
    Frame frame;
    try {
      frame = new Frame(data);
    } catch (Broken refused) {
      return;
    }
    side.strands.arrived.add(frame);
    try {
      side.receive(frame);
    } catch (Ended ended) {
      // The solution has failed.
    }
  }

  private static Program program() {
    return new Program(Map.of("classes", Map.of(), "sources", List.of(), "resources", List.of()));
  }

  private static ByteArrayInputStream noInput() {
    return new ByteArrayInputStream(new byte[0]);
  }
}
