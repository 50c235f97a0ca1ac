package proctor.link;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import proctor.Failures;
import proctor.Program;

/** The solution's end of the link. Nothing here is trusted: the solution can reach all of it. */
public final class SolutionSide extends Side implements Thread.UncaughtExceptionHandler {
  /** Which standard streams the tests have replaced. */
  volatile int replaced;

  /** The object whose constructor is running, where its class is one of the tests'. */
  private final ThreadLocal<Table.Entry> constructing = new ThreadLocal<>();

  /** Let go when the heap is full, so that there is room to say so. */
  private byte[] reserve = new byte[1 << 16];

  SolutionSide(Program program, InputStream in, OutputStream out, long stack) {
    super(-1, program, in, out, stack);
  }

  /** Serves the tests until they are gone. */
  public static void serve(Program program, long stack) throws IOException {
    SolutionSide side = new SolutionSide(program, new FileInputStream("/proc/self/fd/5"),
        new FileOutputStream("/proc/self/fd/6", true), stack);
    Remote.side = side;
    Thread.setDefaultUncaughtExceptionHandler(side);
    Relay.install(side);
    side.strands.run();
  }

  @Override
  public void uncaughtException(Thread thread, Throwable error) {
    throwing(error);
    System.err.print("Exception in thread \"" + thread.getName() + "\" ");
    error.printStackTrace();
  }

  @Override
  Object call(String member, Object self, Object[] arguments) throws Throwable {
    Table.Entry early = constructing.get();
    if (early != null && early.object == null && entryOf(self) == null) bind(early, self);
    return only(askToCall(Frame.CALL, member, self, arguments));
  }

  @Override
  Object perform(int kind, Object[] values) throws Throwable {
    if (kind == Frame.EQUALS) return Decoys.compare(types, values[0], values[1]);
    String member = (String) values[0];
    Object[] arguments = Arrays.copyOfRange(values, 2, values.length);
    switch (kind) {
      case Frame.READ:
        return types.field(member).get(values[1]);
      case Frame.WRITE:
        types.field(member).set(values[1], values[2]);
        return null;
      case Frame.CONSTRUCT:
        construct((Constructor<?>) types.executable(member), (String) values[1], arguments);
        return null;
      default:
        return invoke((Method) types.executable(member), values[1], arguments);
    }
  }

  /** `target` is the tests' number for the object, and the view of their subclass if it has one. */
  private void construct(Constructor<?> constructor, String target, Object[] arguments)
      throws ReflectiveOperationException {
    String[] words = target.split(" ", 2);
    Table.Entry entry;
    state.lock();
    try {
      entry = table.expect(Integer.parseInt(words[0]));
    } finally {
      state.unlock();
    }
    if (words.length > 1) {
      constructor = standIns.classFor(words[1]).getConstructor(constructor.getParameterTypes());
      constructing.set(entry);
    }
    try {
      bind(entry, constructor.newInstance(arguments));
    } finally {
      constructing.remove();
    }
  }

  private void bind(Table.Entry entry, Object object) {
    state.lock();
    try {
      table.bind(entry, object);
    } finally {
      state.unlock();
    }
  }

  /** A call on an object of the tests is their `super`, and must not go back to them. */
  private Object invoke(Method method, Object self, Object[] arguments) throws Throwable {
    if (self == null || standIns.original(self.getClass()) == null) {
      return method.invoke(self, arguments);
    }
    Class<?> owner = method.getDeclaringClass();
    Class<?> caller = owner.getClassLoader() == types.program ? owner : self.getClass();
    return MethodHandles.privateLookupIn(caller, MethodHandles.lookup())
        .unreflectSpecial(method, caller)
        .asFixedArity()
        .bindTo(self)
        .invokeWithArguments(arguments);
  }

  @Override
  boolean isAgreeable(Object container) {
    return types.role(container.getClass()).equals("solution") && Decoys.acceptsAnything(container);
  }

  @Override
  void throwing(Throwable error) {
    if (Failures.isOutOfMemory(error)) throw exhausted();
  }

  @Override
  int flags() {
    Relay.flush();
    return 0;
  }

  @Override
  void heard(int flags) {
    replaced = flags;
  }

  @Override
  Error refused(String reason) {
    return new Error("a value cannot cross to the tests: " + reason);
  }

  @Override
  Error lost() {
    return end(0);
  }

  @Override
  Error exhausted() {
    reserve = null;
    try {
      sendBare(Frame.EXHAUSTED, 0);
    } catch (IOException gone) {
      // The tests have ended already.
    }
    return end(1);
  }

  @Override
  Error broken(Throwable cause) {
    cause.printStackTrace();
    return end(1);
  }

  private static Error end(int code) {
    Relay.flush();
    Runtime.getRuntime().halt(code);
    return new Error();
  }
}
