package proctor;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Writes one frame, within the judge's bounds. */
final class Encoder {
  private static final int MOST_ITEMS = 8_000_000;
  private static final int MOST_BYTES = 64 << 20;

  private byte[] bytes = new byte[256];
  private int size = 4;
  private int items;

  /** For the driver's own messages. What a solution returns goes through `Results`. */
  static byte[] frame(Object message) {
    Encoder encoder = new Encoder();
    encoder.plain(message);
    return encoder.finish();
  }

  byte[] finish() {
    fill(0, size - 4);
    return Arrays.copyOf(bytes, size);
  }

  void plain(Object value) {
    if (value == null) {
      put('N');
    } else if (value instanceof Boolean) {
      put((Boolean) value ? 'T' : 'F');
    } else if (value instanceof Number) {
      integer(((Number) value).longValue());
    } else if (value instanceof String) {
      text('u', (String) value);
    } else if (value instanceof byte[]) {
      byte[] content = (byte[]) value;
      fill(open('s'), content.length);
      if (size + content.length > bytes.length)
        bytes = Arrays.copyOf(bytes, 2 * size + content.length);
      System.arraycopy(content, 0, bytes, size, content.length);
      size += content.length;
    } else if (value instanceof List) {
      fill(open('['), ((List<?>) value).size());
      for (Object item : (List<?>) value) plain(item);
    } else {
      put('{');
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        plain(entry.getKey());
        plain(entry.getValue());
      }
      put('0');
    }
  }

  void countItem() {
    if (++items > MOST_ITEMS) throw Refusal.ofResult("has more than " + MOST_ITEMS + " items");
  }

  void put(int next) {
    if (size == bytes.length) {
      if (size >= MOST_BYTES) throw Refusal.ofResult("is larger than 64 MiB");
      bytes = Arrays.copyOf(bytes, 2 * size);
    }
    bytes[size++] = (byte) next;
  }

  /** Writes a tag, and returns the place of a 32-bit number that `fill` sets. */
  int open(char tag) {
    put(tag);
    for (int i = 0; i < 4; i++) put(0);
    return size - 4;
  }

  void fill(int place, int number) {
    for (int i = 0; i < 4; i++) bytes[place + i] = (byte) (number >> 8 * i);
  }

  void integer(long number) {
    if (number == (int) number) {
      fill(open('i'), (int) number);
    } else {
      integer(BigInteger.valueOf(number));
    }
  }

  void integer(BigInteger number) {
    BigInteger magnitude = number.abs();
    int digits = (magnitude.bitLength() + 14) / 15;
    fill(open('l'), number.signum() * digits);
    for (int i = 0; i < digits; i++) {
      int digit = 0;
      for (int bit = 0; bit < 15; bit++) digit |= magnitude.testBit(15 * i + bit) ? 1 << bit : 0;
      put(digit);
      put(digit >> 8);
    }
  }

  void real(double number) {
    put('g');
    long bits = Double.doubleToLongBits(number);
    for (int i = 0; i < 8; i++) put((int) (bits >> 8 * i));
  }

  /** As UTF-8 that keeps lone surrogates. */
  void text(char tag, String text) {
    int place = open(tag);
    for (int i = 0; i < text.length();) {
      int point = text.codePointAt(i);
      i += Character.charCount(point);
      int following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      put(following == 0 ? point : 0xff80 >> following | point >> 6 * following);
      while (following-- > 0) put(0x80 | point >> 6 * following & 0x3f);
    }
    fill(place, size - place - 4);
  }
}
