package proctor;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** Frames from and to the judge, as in docs/guest-protocol.md. */
public final class Channel {
  private final InputStream in;
  private final OutputStream out;

  public Channel() throws IOException {
    in = new BufferedInputStream(new FileInputStream("/proc/self/fd/3"));
    out = new FileOutputStream("/proc/self/fd/4", true);
  }

  /** The next value, or null once the judge has no more. */
  public Object receive() throws IOException {
    byte[] header = in.readNBytes(4);
    if (header.length < 4) return null;
    return new Decoder(in.readNBytes(new Decoder(header).int32())).value();
  }

  public void send(Object... items) {
    write(Encoder.frame(Arrays.asList(items)));
  }

  synchronized void write(byte[] frame) {
    System.out.flush();
    System.err.flush();
    try {
      out.write(frame);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
