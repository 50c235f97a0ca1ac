package proctor.link;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Arrays of primitives as bytes. */
final class Packing {
  private Packing() {}

  static int width(Class<?> type) {
    if (type == long.class || type == double.class) return 8;
    if (type == byte.class || type == boolean.class) return 1;
    return type == char.class || type == short.class ? 2 : 4;
  }

  static ByteBuffer pack(Object array) {
    long size = (long) Array.getLength(array) * width(array.getClass().getComponentType());
    if (size > Frame.MOST_BYTES) throw new Uncrossable("an array is larger than 128 MiB");
    ByteBuffer bytes = ByteBuffer.allocate((int) size).order(ByteOrder.nativeOrder());
    if (array instanceof int[]) {
      bytes.asIntBuffer().put((int[]) array);
    } else if (array instanceof long[]) {
      bytes.asLongBuffer().put((long[]) array);
    } else if (array instanceof double[]) {
      bytes.asDoubleBuffer().put((double[]) array);
    } else if (array instanceof float[]) {
      bytes.asFloatBuffer().put((float[]) array);
    } else if (array instanceof char[]) {
      bytes.asCharBuffer().put((char[]) array);
    } else if (array instanceof short[]) {
      bytes.asShortBuffer().put((short[]) array);
    } else if (array instanceof byte[]) {
      bytes.duplicate().put((byte[]) array);
    } else {
      boolean[] truths = (boolean[]) array;
      for (int i = 0; i < truths.length; i++) bytes.put(i, (byte) (truths[i] ? 1 : 0));
    }
    return bytes;
  }

  static void unpack(Object packed, Object array) {
    ByteBuffer bytes = ((ByteBuffer) packed).slice().order(ByteOrder.nativeOrder());
    if (array instanceof int[]) {
      bytes.asIntBuffer().get((int[]) array);
    } else if (array instanceof long[]) {
      bytes.asLongBuffer().get((long[]) array);
    } else if (array instanceof double[]) {
      bytes.asDoubleBuffer().get((double[]) array);
    } else if (array instanceof float[]) {
      bytes.asFloatBuffer().get((float[]) array);
    } else if (array instanceof char[]) {
      bytes.asCharBuffer().get((char[]) array);
    } else if (array instanceof short[]) {
      bytes.asShortBuffer().get((short[]) array);
    } else if (array instanceof byte[]) {
      bytes.get((byte[]) array);
    } else {
      boolean[] truths = (boolean[]) array;
      for (int i = 0; i < truths.length; i++) truths[i] = bytes.get() != 0;
    }
  }
}
