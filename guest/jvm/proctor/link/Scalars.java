package proctor.link;

import java.nio.ByteBuffer;
import proctor.bytecode.Output;

/** Null, boxed primitives, strings and packed bytes. Their tags are the JVM's descriptors. */
final class Scalars {
  private Scalars() {}

  /** Compared by `equals`, without any code of the user's. */
  static boolean isPlain(Object value) {
    return value instanceof String || value instanceof Integer || value instanceof Long
        || value instanceof Double || value instanceof Boolean || value instanceof Character
        || value instanceof Float || value instanceof Byte || value instanceof Short
        || value instanceof ByteBuffer;
  }

  /** False, and nothing is written, for any other value. */
  static boolean write(Output out, Object value) {
    if (value == null) {
      out.u1('N');
    } else if (value instanceof Integer) {
      out.u1('I').u4((Integer) value);
    } else if (value instanceof String) {
      text(out, (String) value);
    } else if (value instanceof Long) {
      out.u1('J').u8((Long) value);
    } else if (value instanceof Boolean) {
      out.u1('Z').u1((Boolean) value ? 1 : 0);
    } else if (value instanceof Double) {
      out.u1('D').u8(Double.doubleToRawLongBits((Double) value));
    } else if (value instanceof Character) {
      out.u1('C').u2((Character) value);
    } else if (value instanceof Float) {
      out.u1('F').u4(Float.floatToRawIntBits((Float) value));
    } else if (value instanceof Byte) {
      out.u1('B').u1((Byte) value);
    } else if (value instanceof Short) {
      out.u1('S').u2((Short) value);
    } else if (value instanceof ByteBuffer) {
      byte[] bytes = new byte[((ByteBuffer) value).remaining()];
      ((ByteBuffer) value).duplicate().get(bytes);
      out.u1('b').u4(bytes.length).bytes(bytes, 0, bytes.length);
    } else {
      return false;
    }
    return true;
  }

  static Object read(int tag, ByteBuffer in) {
    switch (tag) {
      case 'N':
        return null;
      case 'I':
        return in.getInt();
      case 'J':
        return in.getLong();
      case 'Z':
        return in.get() != 0;
      case 'D':
        return in.getDouble();
      case 'C':
        return in.getChar();
      case 'F':
        return in.getFloat();
      case 'B':
        return in.get();
      case 'S':
        return in.getShort();
      case 'b':
        return Frame.block(in);
      case 'u':
        return Frame.block(in).asCharBuffer().toString();
      case 'l':
        return Frame.block(in).asCharBuffer().toString().intern();
      default:
        throw new Broken("no value has the tag " + tag);
    }
  }

  /** A short literal stays one, so that `==` on it gives what it would in one process. */
  private static void text(Output out, String text) {
    boolean literal = text.length() <= 64 && new String(text).intern() == text;
    out.u1(literal ? 'l' : 'u').u4(2 * text.length());
    for (int i = 0; i < text.length(); i++) out.u2(text.charAt(i));
  }
}
