package proctor.compiler;

import java.util.ArrayList;
import java.util.List;

/** The instructions of one method. See JVMS chapter 6. */
final class Bytecode {
  private static final int ICONST_0 = 0x03;
  private static final int ICONST_5 = 0x08;
  private static final int BIPUSH = 0x10;
  private static final int SIPUSH = 0x11;
  private static final int LDC = 0x12;
  private static final int IAND = 0x7e;
  private static final int IINC = 0x84;
  private static final int TABLESWITCH = 0xaa;
  private static final int LOOKUPSWITCH = 0xab;
  private static final int INVOKEDYNAMIC = 0xba;
  private static final int WIDE = 0xc4;

  /** The length of each instruction by opcode, sixteen to a row; 0 where it varies. */
  private static final String LENGTHS = "1111111111111111"
      + "2323322222111111"
      + "1111111111111111"
      + "1111112222211111"
      + "1111111111111111"
      + "1111111111111111"
      + "1111111111111111"
      + "1111111111111111"
      + "1111311111111111"
      + "1111111113333333"
      + "3333333332001111"
      + "1133333335532311"
      + "3311043355";

  private final ClassFile file;
  private final int start;
  private final int size;

  Bytecode(ClassFile file, int start, int size) {
    this.file = file;
    this.start = start;
    this.size = size;
  }

  /** Where in the class file each instruction with an opcode in this range is. */
  List<Integer> find(int first, int last) {
    List<Integer> found = new ArrayList<>();
    for (int at = start; at < start + size; at += length(at)) {
      if (opcode(at) >= first && opcode(at) <= last) found.add(at);
    }
    return found;
  }

  /** The constants that are and-ed with something: how Kotlin's stubs look for a default. */
  int testedBits() {
    int bits = 0;
    for (int at = start; at + length(at) < start + size; at += length(at)) {
      if (opcode(at + length(at)) == IAND) bits |= pushedConstant(at);
    }
    return bits;
  }

  /** Whether the method only passes its receiver and its argument to an invokedynamic. */
  boolean isOneDynamicCall() {
    return size == 8 && opcode(start + 2) == INVOKEDYNAMIC;
  }

  private int pushedConstant(int at) {
    int opcode = opcode(at);
    if (opcode >= ICONST_0 && opcode <= ICONST_5) return opcode - ICONST_0;
    if (opcode == BIPUSH) return file.bytes[at + 1];
    if (opcode == SIPUSH) return file.uint16(at + 1);
    return opcode == LDC ? file.int32(file.constants[file.bytes[at + 1] & 0xff] + 1) : 0;
  }

  int opcode(int at) {
    return file.bytes[at] & 0xff;
  }

  private int length(int at) {
    return file.within(at, declaredLength(at), 1);
  }

  private int declaredLength(int at) {
    int aligned = start + (at - start + 4 & ~3);
    switch (opcode(at)) {
      case WIDE:
        return opcode(at + 1) == IINC ? 6 : 4;
      case TABLESWITCH:
        return aligned - at + 12 + 4 * (file.int32(aligned + 8) - file.int32(aligned + 4) + 1);
      case LOOKUPSWITCH:
        return aligned - at + 8 + 8 * file.int32(aligned + 4);
      default:
        return LENGTHS.charAt(opcode(at)) - '0';
    }
  }
}
