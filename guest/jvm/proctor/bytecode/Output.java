package proctor.bytecode;

import java.util.Arrays;

/** A growing run of big-endian numbers and bytes. */
public final class Output {
  private byte[] bytes = new byte[64];
  private int size;

  public int size() {
    return size;
  }

  public Output u1(int number) {
    reserve(1);
    bytes[size++] = (byte) number;
    return this;
  }

  public Output u2(int number) {
    return u1(number >> 8).u1(number);
  }

  public Output u4(int number) {
    return u2(number >> 16).u2(number);
  }

  public Output u8(long number) {
    return u4((int) (number >> 32)).u4((int) number);
  }

  public Output bytes(byte[] more, int start, int count) {
    reserve(count);
    System.arraycopy(more, start, bytes, size, count);
    size += count;
    return this;
  }

  public Output bytes(Output more) {
    return bytes(more.bytes, 0, more.size);
  }

  /** The bytes of `more`, after their count. */
  public Output block(Output more) {
    return u4(more.size).bytes(more);
  }

  /** In the class file's modified UTF-8, after its length. */
  public Output utf(String text) {
    Output encoded = new Output();
    for (char next : text.toCharArray()) {
      if (next > 0 && next < 0x80) {
        encoded.u1(next);
      } else if (next < 0x800) {
        encoded.u1(0xc0 | next >> 6).u1(0x80 | next & 0x3f);
      } else {
        encoded.u1(0xe0 | next >> 12).u1(0x80 | next >> 6 & 0x3f).u1(0x80 | next & 0x3f);
      }
    }
    if (encoded.size > 0xffff) throw new IndexOutOfBoundsException("a name is too long");
    return u2(encoded.size).bytes(encoded);
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  private void reserve(int count) {
    if (size + count > bytes.length) bytes = Arrays.copyOf(bytes, Math.max(2 * size, size + count));
  }
}
