package proctor.link;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import proctor.Program;

/** The tests' end of the link, which takes every frame for hostile. */
public final class TestSide extends Side {
  /** What the tests' driver must learn of. */
  public interface Listener {
    /** Ends the run: the solution's process is gone. */
    void lost();

    /** Ends the run. */
    void abort(String status, String message);

    void signal(String kind, String detail);

    /** The processor time that a thread has spent on its latest calls. */
    void overhead(long milliseconds);
  }

  private static final int MOST_READ = 1 << 16;
  private static final int CALLS_FOR_EACH_REPORT = 1024;

  final Equality equality = new Equality(this);

  private final Listener listener;
  private final Set<Object> named;
  private final Arguments arguments;
  private final PrintStream out = System.out;
  private final PrintStream err = System.err;
  private final InputStream in = System.in;
  private final AtomicInteger calls = new AtomicInteger();
  private final AtomicInteger callsSoFar = new AtomicInteger();
  private final ThreadLocal<Long> reportedTime = new ThreadLocal<>();

  /** What must fail the running case, even if the solution or the tests catch it. */
  private final List<Throwable> faults = new ArrayList<>();

  TestSide(
      Program program, Map<?, ?> request, Listener listener, InputStream in, OutputStream out) {
    super(1, program, in, out, ((Number) request.get("stack")).longValue());
    this.listener = listener;
    named = new HashSet<>((List<?>) request.get("named"));
    arguments = new Arguments(this, (List<?>) request.get("guarded"));
    Remote.side = this;
  }

  public static TestSide open(Program program, Map<?, ?> request, Listener listener)
      throws IOException {
    TestSide side = new TestSide(program, request, listener, new FileInputStream("/proc/self/fd/5"),
        new FileOutputStream("/proc/self/fd/6", true));
    side.strands.watch();
    return side;
  }

  /** Whether the exception was made in the solution's process. */
  public boolean isTheSolutions(Throwable error) {
    Table.Entry entry = entryOf(error);
    return entry != null && entry.id < 0;
  }

  /**
   * At the end of a case: an assertion that failed in a callback and never came out of the
   * solution, or a refusal to carry a value. Null if there was neither.
   */
  public Throwable takeFault() {
    Throwable fault;
    synchronized (faults) {
      fault = faults.isEmpty() ? null : faults.get(0);
      faults.clear();
    }
    if (fault instanceof AssertionError) {
      listener.signal("swallowed_assertion", "the solution caught a failed assertion of the tests");
    }
    state.lock();
    try {
      table.renewPatience();
    } finally {
      state.unlock();
    }
    return fault;
  }

  @Override
  Object call(String member, Object self, Object[] values) throws Throwable {
    Object answer = self == null ? Equality.ASK : equality.answer(member, self, values);
    if (answer != Equality.ASK) return answer;
    Arguments.Watch watch = arguments.watch(member, values);
    if (callsSoFar.incrementAndGet() % CALLS_FOR_EACH_REPORT == 0) reportOverhead();
    calls.incrementAndGet();
    try {
      Object result = only(askToCall(Frame.CALL, member, self, values));
      if (watch != null && watch.isSuspect()) {
        listener.signal("changed_argument", "the solution changed an argument of " + member);
      }
      return result;
    } catch (Throwable error) {
      cameBack(error);
      throw error;
    } finally {
      calls.decrementAndGet();
    }
  }

  private void reportOverhead() {
    long now = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1_000_000;
    Long before = reportedTime.get();
    if (before != null) listener.overhead(now - before);
    reportedTime.set(now);
  }

  void construct(String member, Object self, Object[] values) throws Throwable {
    boolean subclass = !types.program.isStub(self.getClass());
    Table.Entry entry;
    state.lock();
    try {
      entry = table.add(self);
      entry.isStandIn = true;
      entry.isConstructed = true;
      entry.isLent = subclass;
    } finally {
      state.unlock();
    }
    String view = subclass ? " " + standIns.view(self.getClass()) : "";
    calls.incrementAndGet();
    try {
      askToCall(Frame.CONSTRUCT, member, entry.id + view, values);
    } catch (Throwable error) {
      cameBack(error);
      throw error;
    } finally {
      calls.decrementAndGet();
    }
  }

  Object read(String field, Object self) throws Throwable {
    return askFor(Frame.READ, field, self);
  }

  void write(String field, Object self, Object value) throws Throwable {
    askFor(Frame.WRITE, field, self, value);
  }

  /** Whether the tests name the class or a base of it, and so mean to test its methods. */
  boolean isNamed(Class<?> type) {
    if (type == null || type.getClassLoader() != types.program) return false;
    for (Class<?> each : type.getInterfaces()) {
      if (isNamed(each)) return true;
    }
    return named.contains(type.getName()) || isNamed(type.getSuperclass());
  }

  @Override
  Object perform(int kind, Object[] values) throws Throwable {
    if (kind == Frame.PRINT) {
      byte[] bytes = new byte[((ByteBuffer) values[1]).remaining()];
      Packing.unpack(values[1], bytes);
      (values[0].equals(Frame.OUT) ? System.out : System.err).write(bytes, 0, bytes.length);
      return null;
    }
    if (kind == Frame.INPUT) {
      byte[] bytes = new byte[Math.min((Integer) values[0], MOST_READ)];
      return ByteBuffer.wrap(bytes, 0, Math.max(0, System.in.read(bytes)));
    }
    if (kind != Frame.CALL) throw broken(new Broken("only the tests may ask that"));
    Method method = (Method) types.executable((String) values[0]);
    if (!mayCall(method, values[1])) throw broken(new Broken("that method was not lent"));
    return method.invoke(values[1], Arrays.copyOfRange(values, 2, values.length));
  }

  /** Only the methods that a stand-in has, on an object that the tests handed over. */
  private boolean mayCall(Method method, Object self) {
    Table.Entry entry = self == null ? null : entryOf(self);
    if (entry == null || !entry.isLent || self instanceof Throwable && !entry.isStandIn)
      return false;
    int modifiers = method.getModifiers();
    if (Modifier.isStatic(modifiers) || Modifier.isFinal(modifiers)) return false;
    if (Modifier.isPrivate(modifiers)) return false;
    for (Class<?> type : standIns.supertypes(self.getClass())) {
      if (method.getDeclaringClass().isAssignableFrom(type)) return true;
    }
    return false;
  }

  @Override
  void throwing(Throwable error) {
    if (error instanceof OutOfMemoryError) throw exhausted();
    if (!(error instanceof AssertionError) && !isFailedCheck(error)) return;
    if (isTheSolutions(error)) return;
    synchronized (faults) {
      if (!faults.contains(error)) faults.add(error);
    }
  }

  /** Kotlin's `check` throws no AssertionError. */
  private static boolean isFailedCheck(Throwable error) {
    return error.getClass() == IllegalStateException.class
        && "Check failed.".equals(error.getMessage());
  }

  /** From here on, it is the tests' own business whether they catch a failed assertion. */
  private void cameBack(Throwable error) {
    synchronized (faults) {
      if (faults.isEmpty() || error instanceof Refused) return;
      faults.remove(error);
    }
  }

  @Override
  boolean mayForget() {
    return calls.get() <= 1 && strands.isSingle();
  }

  @Override
  int flags() {
    out.flush();
    return (System.out == out ? 0 : Frame.OUT) | (System.err == err ? 0 : Frame.ERR)
        | (System.in == in ? 0 : Frame.IN);
  }

  @Override
  void heard(int flags) {
    if ((flags & Frame.AGREEABLE) != 0) {
      listener.signal("equals_anything", "an object of the solution claims to equal anything");
    }
  }

  private static final class Refused extends Error {
    private static final long serialVersionUID = 1;

    Refused(String reason) {
      super("a value cannot cross between the solution and sealed tests: " + reason);
    }
  }

  @Override
  Error refused(String reason) {
    Error error = new Refused(reason);
    synchronized (faults) {
      faults.add(error);
    }
    return error;
  }

  @Override
  Error lost() {
    listener.lost();
    return new Error();
  }

  @Override
  Error exhausted() {
    listener.abort("memory_limit", "OutOfMemoryError: the heap is full");
    return new Error();
  }

  @Override
  Error broken(Throwable cause) {
    if (cause instanceof Broken) {
      listener.abort("tampered", "the solution broke the link's protocol: " + cause.getMessage());
    } else {
      listener.abort("runtime_error", "a value of the solution cannot be rebuilt: " + cause);
    }
    return new Error();
  }
}
