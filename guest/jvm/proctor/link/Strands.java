package proctor.link;

import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Hands each arriving frame to its thread. A strand is a thread here and its twin in the other
 * process, which take turns, so locks, blocking calls and callbacks work as on one thread.
 *
 * <p>A thread that waits for a frame reads the pipe itself, which spares a call two of its four
 * switches. A watcher reads it while none does, for calls that nobody is waiting for.
 */
final class Strands implements Runnable {
  private static final int MOST_TWINS = 2000;
  private static final int MOST_TRIES = 64;
  private static final long WATCH_NANOS = 4_000_000;

  final class Strand implements Runnable {
    final int id;
    private final ArrayDeque<Frame> inbox = new ArrayDeque<>();
    private final Condition turn = lock.newCondition();
    private Thread thread;

    Strand(int id) {
      this.id = id;
    }

    /** The life of a twin. */
    @Override
    public void run() {
      current.set(this);
      while (true) side.serve(this, await(this));
    }
  }

  /** Frames in the order of their arrival, until the side has noted what they define. */
  final ConcurrentLinkedQueue<Frame> arrived = new ConcurrentLinkedQueue<>();

  private final Side side;
  private final DataInputStream in;
  private final long stack;
  private final ReentrantLock lock = new ReentrantLock();
  private final ThreadLocal<Strand> current = new ThreadLocal<>();
  private final Map<Integer, Strand> byId = new HashMap<>();
  private final Set<Strand> waiting = new LinkedHashSet<>();
  private final ArrayDeque<Strand> own = new ArrayDeque<>();
  private final ThreadGroup group = Thread.currentThread().getThreadGroup();
  private boolean reading;
  private long frames;

  Strands(Side side, DataInputStream in, long stack) {
    this.side = side;
    this.in = in;
    this.stack = stack;
  }

  void watch() {
    Thread watcher = new Thread(this, "link");
    watcher.setDaemon(true);
    watcher.start();
  }

  @Override
  public void run() {
    for (long seen = -1;; LockSupport.parkNanos(WATCH_NANOS)) {
      lock.lock();
      try {
        if (!reading && frames == seen) {
          readOne();
          passOn();
        }
        seen = frames;
      } finally {
        lock.unlock();
      }
    }
  }

  /** Whether only one thread has used the link. */
  boolean isSingle() {
    lock.lock();
    try {
      return byId.size() <= 1;
    } finally {
      lock.unlock();
    }
  }

  /** The strand of this thread. That of a thread that has ended is used again. */
  Strand mine() {
    Strand strand = current.get();
    if (strand != null) return strand;
    lock.lock();
    try {
      // The oldest are the likeliest to have ended.
      for (int tries = Math.min(own.size(), MOST_TRIES); tries > 0 && strand == null; tries--) {
        Strand earlier = own.remove();
        own.add(earlier);
        if (!earlier.thread.isAlive()) strand = earlier;
      }
      if (strand == null) {
        strand = new Strand(side.sign * (own.size() + 1));
        own.add(strand);
        byId.put(strand.id, strand);
      }
      strand.thread = Thread.currentThread();
    } finally {
      lock.unlock();
    }
    current.set(strand);
    return strand;
  }

  Frame await(Strand strand) {
    lock.lock();
    try {
      while (strand.inbox.isEmpty()) {
        if (reading) {
          waiting.add(strand);
          strand.turn.awaitUninterruptibly();
          waiting.remove(strand);
        } else {
          readOne();
        }
      }
      passOn();
      return strand.inbox.remove();
    } finally {
      lock.unlock();
    }
  }

  private void passOn() {
    if (!reading && !waiting.isEmpty()) waiting.iterator().next().turn.signal();
  }

  private void readOne() {
    reading = true;
    lock.unlock();
    Frame frame;
    try {
      frame = readFrame();
    } finally {
      lock.lock();
      reading = false;
    }
    frames++;
    arrived.add(frame);
    Strand strand = byId.get(frame.strand);
    if (strand == null) strand = startTwin(frame.strand);
    strand.inbox.add(frame);
    strand.turn.signal();
  }

  private Frame readFrame() {
    try {
      int size = in.readInt();
      if (size < 0 || size > Frame.MOST_BYTES) throw new Broken("a frame is too long");
      byte[] bytes = in.readNBytes(size);
      if (bytes.length < size) throw side.lost();
      Frame frame = new Frame(bytes);
      if (frame.kind == Frame.EXHAUSTED) throw side.exhausted();
      return frame;
    } catch (IOException ended) {
      throw side.lost();
    } catch (Broken broken) {
      throw side.broken(broken);
    }
  }

  private Strand startTwin(int id) {
    if (Integer.signum(id) != -side.sign || byId.size() - own.size() >= MOST_TWINS) {
      throw side.broken(new Broken("a frame is for no thread"));
    }
    Strand strand = new Strand(id);
    byId.put(id, strand);
    strand.thread = new Thread(group, strand, id == 1 ? "main" : "link-" + id, stack);
    strand.thread.setDaemon(side.sign > 0);
    strand.thread.setContextClassLoader(side.types.program);
    strand.thread.start();
    return strand;
  }
}
