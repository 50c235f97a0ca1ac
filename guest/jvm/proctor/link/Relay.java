package proctor.link;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** The solution's standard streams, which lead to the tests' while those have replaced theirs. */
final class Relay {
  private static final PrintStream OUT = System.out;
  private static final PrintStream ERR = System.err;

  private static final class Printer extends OutputStream {
    private final SolutionSide side;
    private final int flag;
    private final PrintStream real;

    Printer(SolutionSide side, int flag, PrintStream real) {
      this.side = side;
      this.flag = flag;
      this.real = real;
    }

    @Override
    public void write(int next) {
      write(new byte[] {(byte) next}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int start, int count) {
      if ((side.replaced & flag) == 0) {
        real.write(bytes, start, count);
      } else {
        side.askUnchecked(Frame.PRINT, flag, ByteBuffer.wrap(bytes, start, count));
      }
    }
  }

  /** Standard input is empty unless the tests have replaced it. */
  private static final class Reader extends InputStream {
    private final SolutionSide side;

    Reader(SolutionSide side) {
      this.side = side;
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int start, int count) {
      if (count == 0) return 0;
      if ((side.replaced & Frame.IN) == 0) return -1;
      ByteBuffer taken = (ByteBuffer) side.askUnchecked(Frame.INPUT, count)[0];
      int size = taken.remaining();
      taken.get(bytes, start, size);
      return size == 0 ? -1 : size;
    }
  }

  private Relay() {}

  static void install(SolutionSide side) {
    System.setOut(new PrintStream(new Printer(side, Frame.OUT, OUT), true, StandardCharsets.UTF_8));
    System.setErr(new PrintStream(new Printer(side, Frame.ERR, ERR), true, StandardCharsets.UTF_8));
    System.setIn(new Reader(side));
  }

  static void flush() {
    OUT.flush();
    ERR.flush();
  }
}
