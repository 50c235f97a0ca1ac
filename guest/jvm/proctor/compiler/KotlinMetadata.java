package proctor.compiler;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import proctor.bytecode.Output;
import proctor.bytecode.Pool;

/**
 * What Kotlin's compiler reads of a class: protocol buffers in the strings `d1` of an annotation,
 * one byte to a character, with their names in `d2`. See Kotlin's metadata.proto.
 */
final class KotlinMetadata {
  static final String TYPE = "Lkotlin/Metadata;";

  private static final int CLASS = 1;
  private static final int FILE = 2;
  private static final int PART_OF_A_FILE = 5;
  private static final int INLINE_FUNCTION_BIT = 10;
  private static final int INLINE_ACCESSOR_BIT = 8;

  /** The functions, properties and aliases that a file declares outside any class. */
  final List<String> topLevelNames = new ArrayList<>();

  private final ClassFile file;
  private final int[] range;
  private final List<Integer> dataPlaces = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private final StringBuilder data = new StringBuilder();
  private int kind = CLASS;
  private int at;

  KotlinMetadata(ClassFile file) throws IOException {
    this.file = file;
    range = file.annotations(file.attributes).get(TYPE);
    if (range == null) return;
    for (int offset = range[0] + 4; offset < range[1]; offset = file.afterValue(offset + 2, 0)) {
      String key = file.text(file.uint16(offset));
      if (key.equals("k")) kind = file.int32(file.constants[file.uint16(offset + 3)] + 1);
      if (!key.equals("d1") && !key.equals("d2")) continue;
      for (int i = 0; i < file.uint16(offset + 3); i++) {
        int place = offset + 6 + 3 * i;
        String text = file.text(file.uint16(place));
        if (key.equals("d2")) {
          names.add(text);
        } else {
          dataPlaces.add(place);
          data.append(text);
        }
      }
    }
    boolean declares = kind == CLASS || kind == FILE || kind == PART_OF_A_FILE;
    if (declares && data.length() > 0 && data.charAt(0) == 0) readDeclarations();
  }

  /** The annotation, with no function marked inline: the tests must call them, not copy them. */
  void writeWithoutInline(Output out, Pool pool) throws IOException {
    int copied = range[0];
    int taken = 0;
    for (int place : dataPlaces) {
      int length = file.text(file.uint16(place)).length();
      out.bytes(file.bytes, copied, place - copied)
          .u2(pool.text(data.substring(taken, taken + length)));
      copied = place + 2;
      taken += length;
    }
    out.bytes(file.bytes, copied, range[1] - copied);
  }

  private void readDeclarations() {
    at = 1;
    at = endOfBlock();
    int function = kind == CLASS ? 9 : 3;
    while (at < data.length()) {
      int key = number();
      int field = key >>> 3;
      if ((key & 7) == 2 && field >= function && field <= function + 2) {
        readDeclaration(endOfBlock(), field - function);
      } else {
        skip(key);
      }
    }
  }

  /** `sort` is 0 for a function, 1 for a property and 2 for an alias. */
  private void readDeclaration(int end, int sort) {
    while (at < end) {
      int key = number();
      if (key == 2 << 3 && kind != CLASS) {
        topLevelNames.add(names.get(number()));
        continue;
      }
      if (sort == 0 && key == 9 << 3) clear(INLINE_FUNCTION_BIT);
      if (sort == 1 && (key == 7 << 3 || key == 8 << 3)) clear(INLINE_ACCESSOR_BIT);
      skip(key);
    }
  }

  /** In the number that comes next, whose second byte has the bits from 7 to 13. */
  private void clear(int bit) {
    if (data.charAt(at) >= 0x80)
      data.setCharAt(at + 1, (char) (data.charAt(at + 1) & ~(1 << bit - 7)));
  }

  private void skip(int key) {
    if ((key & 7) == 0) {
      number();
    } else if ((key & 7) == 2) {
      at = endOfBlock();
    } else {
      at += (key & 7) == 1 ? 8 : 4;
    }
  }

  private int endOfBlock() {
    int size = number();
    if (size < 0 || size > data.length() - at)
      throw new IndexOutOfBoundsException("a block is too long");
    return at + size;
  }

  private int number() {
    int number = 0;
    for (int shift = 0;; shift += 7) {
      char next = data.charAt(at++);
      if (shift < Integer.SIZE) number |= (next & 0x7f) << shift;
      if (next < 0x80) return number;
    }
  }
}
