package proctor.bytecode;

import java.util.HashMap;
import java.util.Map;

/** A class file's constants: those that it had, and those that are added. See JVMS 4.4. */
public final class Pool {
  public static final int UTF8 = 1;
  public static final int CLASS = 7;
  public static final int FIELD = 9;
  public static final int METHOD = 10;
  public static final int INTERFACE_METHOD = 11;
  public static final int METHOD_HANDLE = 15;
  private static final int STRING = 8;
  private static final int NAME_AND_TYPE = 12;

  private final Output added = new Output();
  private final Map<Object, Integer> known = new HashMap<>();
  private int count;

  /** `count` is the first free index: 1 for a new class. */
  public Pool(int count) {
    this.count = count;
  }

  public int text(String text) {
    Integer index = known.get(text);
    if (index != null) return index;
    added.u1(UTF8).utf(text);
    return add(text);
  }

  /** `name` has slashes, or is the descriptor of an array. */
  public int type(String name) {
    return refer(CLASS, text(name), 0);
  }

  public int string(String text) {
    return refer(STRING, text(text), 0);
  }

  public int member(int tag, String owner, String name, String descriptor) {
    return refer(tag, type(owner), nameAndType(name, descriptor));
  }

  public int nameAndType(String name, String descriptor) {
    return refer(NAME_AND_TYPE, text(name), text(descriptor));
  }

  /** Writes the count, the `size` bytes of the earlier constants at `start`, and the added ones. */
  public void writeTo(Output out, byte[] earlier, int start, int size) {
    out.u2(count).bytes(earlier, start, size).bytes(added);
  }

  private int refer(int tag, int first, int second) {
    Long key = (long) tag << 32 | (long) first << 16 | second;
    Integer index = known.get(key);
    if (index != null) return index;
    added.u1(tag).u2(first);
    if (second != 0) added.u2(second);
    return add(key);
  }

  private int add(Object key) {
    if (count >= 0xffff) throw new IndexOutOfBoundsException("a class has too many constants");
    known.put(key, count);
    return count++;
  }
}
