package proctor;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/**
 * Runs a program once for each input that the judge sends. Each run loads the program's classes
 * afresh, so its static state is new. Whatever is out of the ordinary ends the process, and the
 * judge then runs that case in a process of its own.
 */
final class Repeats implements Thread.UncaughtExceptionHandler {
  private static final int MOST_OUTPUT = 1 << 20;
  private static final int MILLIS_TO_UNWIND = 200;

  /** Unwinds a thread that has called System.exit. */
  private static final class Exited extends Error {
    private static final long serialVersionUID = 1;
  }

  private static final class Printed extends ByteArrayOutputStream {
    @Override
    public synchronized void write(byte[] bytes, int start, int length) {
      if (size() + length > MOST_OUTPUT) giveUp();
      super.write(bytes, start, length);
    }
  }

  static Repeats current;

  private final Channel channel;
  private final Map<?, ?> request;
  private final ThreadGroup group = new ThreadGroup("main");
  private Printed printed;

  /** What had been printed when the program exited, if it did. */
  private volatile byte[] atExit;

  Repeats(Channel channel, Map<?, ?> request) {
    this.channel = channel;
    this.request = request;
  }

  void serve(long stack) throws IOException, InterruptedException {
    current = this;
    Thread.setDefaultUncaughtExceptionHandler(this);
    for (Object input; (input = channel.receive()) != null;) {
      printed = new Printed();
      atExit = null;
      System.setIn(new BufferedInputStream(new ByteArrayInputStream((byte[]) input)));
      System.setOut(
          new PrintStream(new BufferedOutputStream(printed, 128), true, StandardCharsets.UTF_8));
      Program program = new Program(request);
      Thread thread = new Thread(group, () -> runMain(program), "main", stack);
      thread.setContextClassLoader(program);
      thread.start();
      awaitThreads();
      channel.send("printed", atExit != null ? atExit : printed.toByteArray());
    }
    giveUp();
  }

  synchronized void exit(int code) {
    if (code != 0) giveUp();
    if (atExit == null) atExit = printed.toByteArray();
    throw new Exited();
  }

  @Override
  public void uncaughtException(Thread thread, Throwable error) {
    if (atExit == null) giveUp();
  }

  private void runMain(Program program) {
    try {
      Driver.invokeMain(program, request);
    } catch (ReflectiveOperationException error) {
      uncaughtException(Thread.currentThread(), error);
    }
  }

  /** No thread of one case may live on into the next. */
  private void awaitThreads() throws InterruptedException {
    for (Thread[] threads = new Thread[1]; group.enumerate(threads) > 0;) {
      boolean isOver = atExit != null || threads[0].isDaemon();
      threads[0].join(MILLIS_TO_UNWIND);
      if (isOver && threads[0].isAlive()) giveUp();
    }
  }

  private static void giveUp() {
    Runtime.getRuntime().halt(0);
  }
}
