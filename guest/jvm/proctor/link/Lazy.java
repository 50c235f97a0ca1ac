package proctor.link;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.BaseStream;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Streams and futures. The receiver gets one of its own, which is fed from the sender's, so the
 * sender sees none of the predicates and collectors that are applied to it.
 */
final class Lazy {
  /** Items are fetched one at a time, until a stream has proved to be long. */
  private static final int SHORT = 256;

  /** The sender's end of a stream. */
  static final class Source {
    private final BaseStream<?, ?> stream;
    private Iterator<?> items;

    Source(BaseStream<?, ?> stream) {
      this.stream = stream;
    }

    /** Fewer at the end. A count of 0 closes the stream. */
    Object[] take(int count) {
      if (count == 0) stream.close();
      if (count > 0 && items == null) items = stream.iterator();
      List<Object> taken = new ArrayList<>();
      while (taken.size() < count && items.hasNext()) taken.add(items.next());
      return taken.toArray();
    }
  }

  private static final class Feed extends Spliterators.AbstractSpliterator<Object> {
    private final Side side;
    private final Object source;
    private final ArrayDeque<Object[]> ready = new ArrayDeque<>();
    private int taken;
    private boolean ended;

    Feed(Side side, Object source) {
      super(Long.MAX_VALUE, Spliterator.ORDERED);
      this.side = side;
      this.source = source;
    }

    @Override
    public boolean tryAdvance(Consumer<Object> action) {
      if (ready.isEmpty() && !ended) {
        int count = taken < SHORT ? 1 : taken / 16;
        Object[] items = side.askUnchecked(Frame.TAKE, source, count);
        for (Object item : items) ready.add(new Object[] {item});
        taken += items.length;
        ended = items.length < count;
      }
      if (ready.isEmpty()) return false;
      action.accept(ready.remove()[0]);
      return true;
    }
  }

  private Lazy() {}

  static Object[] describe(BaseStream<?, ?> stream) {
    String kind = stream instanceof IntStream ? "ints"
        : stream instanceof LongStream        ? "longs"
        : stream instanceof DoubleStream      ? "doubles"
                                              : "stream";
    return new Object[] {kind, new Source(stream)};
  }

  static Object[] describe(CompletableFuture<?> future) {
    if (future.isDone() && !future.isCompletedExceptionally()) {
      return new Object[] {"done", future.join()};
    }
    Consumer<BiConsumer<Object, Throwable>> subscribe = future::whenComplete;
    @SuppressWarnings("unchecked")
    CompletableFuture<Object> open = (CompletableFuture<Object>) future;
    return new Object[] {"future", subscribe, completer(open)};
  }

  @SuppressWarnings("unchecked")
  static Object create(Side side, Object[] parts) {
    if (parts[0].equals("done")) return CompletableFuture.completedFuture(parts[1]);
    if (parts[0].equals("future")) {
      CompletableFuture<Object> future = new CompletableFuture<>();
      side.afterReading(() -> {
        ((Consumer<Object>) parts[1]).accept(completer(future));
        future.whenComplete((BiConsumer<Object, Throwable>) parts[2]);
      });
      return future;
    }
    Stream<Object> items = StreamSupport.stream(new Feed(side, parts[1]), false)
                               .onClose(() -> side.askUnchecked(Frame.TAKE, parts[1], 0));
    switch ((String) parts[0]) {
      case "ints":
        return items.mapToInt(item -> (Integer) item);
      case "longs":
        return items.mapToLong(item -> (Long) item);
      case "doubles":
        return items.mapToDouble(item -> (Double) item);
      case "stream":
        return items;
      default:
        throw new Broken("no object is a " + parts[0]);
    }
  }

  private static BiConsumer<Object, Throwable> completer(CompletableFuture<Object> future) {
    return (value, error) -> {
      if (error == null) {
        future.complete(value);
      } else {
        future.completeExceptionally(error);
      }
    };
  }
}
