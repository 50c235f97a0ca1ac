package proctor.link;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import proctor.Program;
import proctor.bytecode.Output;

/**
 * One end of the link between the tests' process and the solution's. Either may ask, and serves the
 * other's requests while it waits for its answer.
 *
 * <p>`Strands` moves frames, `Outbound` and `Inbound` write and read their values, `Definitions`
 * decides how each object crosses, and `Table` remembers those that have.
 */
abstract class Side {
  /** The values of a frame, and the mirrors that came with it. */
  static final class Message {
    int kind;
    Object[] values;
    final List<Table.Entry> mirrors = new ArrayList<>();
  }

  /** 1 for the tests and -1 for the solution. Numbers of objects and strands have this sign. */
  final int sign;

  final Types types;
  final Table table;
  final StandIns standIns;
  final Definitions definitions;
  final Strands strands;

  /** Guards the table, and the order of frames. */
  final ReentrantLock state = new ReentrantLock();

  private final Inbound inbound;
  private final OutputStream out;
  private final List<Runnable> deferred = new ArrayList<>();

  Side(int sign, Program program, InputStream in, OutputStream out, long stack) {
    this.sign = sign;
    this.out = out;
    types = new Types(program);
    table = new Table(sign);
    standIns = new StandIns(types);
    definitions = new Definitions(this);
    inbound = new Inbound(this);
    strands = new Strands(this, new DataInputStream(new BufferedInputStream(in, 1 << 16)), stack);
  }

  /** A method of a stub or a stand-in was called. */
  abstract Object call(String member, Object self, Object[] arguments) throws Throwable;

  /** Does what a request other than TAKE asks. */
  abstract Object perform(int kind, Object[] values) throws Throwable;

  // Each of these three ends the process. The result lets a caller write `throw`.
  abstract Error lost();

  abstract Error exhausted();

  abstract Error broken(Throwable cause);

  /** A request could not be made or answered. Gives what its caller is to throw. */
  abstract Error refused(String reason);

  /** The flags of a frame that is about to be sent. */
  abstract int flags();

  abstract void heard(int flags);

  /** An exception is about to be sent as an answer. */
  abstract void throwing(Throwable error);

  boolean isAgreeable(Object container) {
    return false;
  }

  /** Whether no frame that is under way could still name a mirror that is no longer watched. */
  boolean mayForget() {
    return false;
  }

  final Table.Entry entryOf(Object object) {
    state.lock();
    try {
      return table.of(object);
    } finally {
      state.unlock();
    }
  }

  /** For work that calls the other side, and so should not hold the table. */
  final void afterReading(Runnable work) {
    deferred.add(work);
  }

  /** The answer to a request, which has not thrown. */
  final Message ask(int kind, Object[] values, Class<?>[] declared) throws Throwable {
    Strands.Strand strand = strands.mine();
    try {
      send(kind, strand, values, declared, List.of());
    } catch (Uncrossable | ReflectiveOperationException cause) {
      throw refused(reason(cause));
    }
    Frame frame;
    while (!(frame = strands.await(strand)).isAnswer()) serve(strand, frame);
    Message answer = receive(frame);
    if (answer.kind == Frame.RETURNED) return answer;
    Object first = answer.values.length == 1 ? answer.values[0] : null;
    if (answer.kind == Frame.THREW && first instanceof Throwable) throw (Throwable) first;
    throw first instanceof String ? refused((String) first) : broken(new Broken("no exception"));
  }

  final Object askFor(int kind, Object... values) throws Throwable {
    return only(ask(kind, values, null));
  }

  final Object only(Message answer) {
    if (answer.values.length != 1) throw broken(new Broken("an answer is not one value"));
    return answer.values[0];
  }

  /** All values of the answer. Throws what the other side threw, checked or not. */
  @SuppressWarnings("unchecked")
  final <T extends Throwable> Object[] askUnchecked(int kind, Object... values) throws T {
    try {
      return ask(kind, values, null).values;
    } catch (Throwable error) {
      throw (T) error;
    }
  }

  /** Asks for a call, with [member, receiver, arguments...]. */
  final Message askToCall(int kind, String member, Object self, Object[] arguments)
      throws Throwable {
    Object[] values = new Object[arguments.length + 2];
    values[0] = member;
    values[1] = self;
    System.arraycopy(arguments, 0, values, 2, arguments.length);
    Class<?>[] declared = new Class<?>[values.length];
    Arrays.fill(declared, Object.class);
    System.arraycopy(
        types.executable(member).getParameterTypes(), 0, declared, 2, arguments.length);
    return ask(kind, values, declared);
  }

  final void serve(Strands.Strand strand, Frame frame) {
    if (frame.isAnswer()) throw broken(new Broken("an answer has no request"));
    Message request = receive(frame);
    int kind = Frame.RETURNED;
    Object[] values;
    Class<?>[] declared = null;
    try {
      if (frame.kind == Frame.TAKE) {
        values = ((Lazy.Source) request.values[0]).take((Integer) request.values[1]);
      } else {
        values = new Object[] {perform(frame.kind, request.values)};
        declared = new Class<?>[] {resultType(request)};
      }
    } catch (Broken | Uncrossable cause) {
      kind = Frame.REFUSED;
      values = new Object[] {cause.getMessage()};
    } catch (Throwable error) {
      kind = Frame.THREW;
      values = new Object[] {Types.thrownBy(error)};
      throwing((Throwable) values[0]);
    }
    try {
      send(kind, strand, values, declared, request.mirrors);
    } catch (OutOfMemoryError full) {
      throw exhausted();
    } catch (RuntimeException | ReflectiveOperationException | StackOverflowError cause) {
      refuse(strand, reason(cause));
    }
  }

  /** A frame with nothing but its kind and these values, which are scalars. */
  final void sendBare(int kind, int strand, Object... scalars) throws IOException {
    Output body = new Output().u1(kind).u4(strand).u1(0).u4(0).u4(0).u4(0);
    for (Object scalar : scalars) Scalars.write(body, scalar);
    out.write(new Output().block(body).toArray());
  }

  final Message receive(Frame frame) {
    Message message = new Message();
    message.kind = frame.kind;
    List<Runnable> work;
    state.lock();
    try {
      heard(frame.flags);
      for (Frame next; (next = strands.arrived.poll()) != null;) inbound.note(next);
      inbound.settle(message.mirrors);
      message.values = inbound.values(frame);
      for (Object value : message.values) {
        Table.Entry entry = value == null ? null : table.of(value);
        if (entry != null && entry.shape != null) message.mirrors.add(entry);
      }
      work = new ArrayList<>(deferred);
      deferred.clear();
    } catch (OutOfMemoryError full) {
      throw exhausted();
    } catch (
        RuntimeException | ReflectiveOperationException | LinkageError | StackOverflowError cause) {
      throw broken(cause);
    } finally {
      state.unlock();
    }
    for (Runnable each : work) each.run();
    return message;
  }

  private Class<?> resultType(Message request) throws ReflectiveOperationException {
    if (request.kind == Frame.READ) return types.field((String) request.values[0]).getType();
    if (request.kind != Frame.CALL) return Object.class;
    return ((Method) types.executable((String) request.values[0])).getReturnType();
  }

  private void refuse(Strands.Strand strand, String reason) {
    state.lock();
    try {
      sendBare(Frame.REFUSED, strand.id, reason);
    } catch (IOException closed) {
      throw lost();
    } finally {
      state.unlock();
    }
  }

  private void send(int kind, Strands.Strand strand, Object[] values, Class<?>[] declared,
      List<Table.Entry> revisited) throws ReflectiveOperationException {
    state.lock();
    Outbound frame = new Outbound(this);
    try {
      List<Table.Entry> forgotten = mayForget() ? table.forgetRetired() : List.of();
      frame.flags = flags();
      for (int i = 0; i < values.length; i++) {
        frame.add(values[i], declared == null ? Object.class : declared[i]);
      }
      for (Table.Entry mirror : revisited) frame.revisit(mirror);
      out.write(frame.finish(kind, strand.id, forgotten).toArray());
      frame.sent();
    } catch (IOException closed) {
      throw lost();
    } finally {
      frame.undo();
      state.unlock();
    }
  }

  private static String reason(Throwable cause) {
    if (cause instanceof InvocationTargetException) cause = cause.getCause();
    return cause instanceof Uncrossable ? cause.getMessage() : cause.toString();
  }
}
