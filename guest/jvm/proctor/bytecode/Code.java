package proctor.bytecode;

import java.util.ArrayList;
import java.util.List;

/**
 * Assembles a method that hands its arguments to `proctor.link.Remote`. Such a method has no
 * branches, so it needs no stack maps. Types are descriptors, as "I" and "Ljava/lang/String;".
 */
public final class Code {
  public static final int GETSTATIC = 0xb2;
  public static final int PUTSTATIC = 0xb3;
  public static final int GETFIELD = 0xb4;
  public static final int PUTFIELD = 0xb5;
  public static final int INVOKEVIRTUAL = 0xb6;
  public static final int INVOKESPECIAL = 0xb7;
  public static final int INVOKESTATIC = 0xb8;
  public static final String OBJECT = "Ljava/lang/Object;";

  private static final int ACONST_NULL = 0x01;
  private static final int SIPUSH = 0x11;
  private static final int LDC_W = 0x13;
  private static final int ILOAD = 0x15;
  private static final int AASTORE = 0x53;
  private static final int DUP = 0x59;
  private static final int IRETURN = 0xac;
  private static final int RETURN = 0xb1;
  private static final int ANEWARRAY = 0xbd;
  private static final int CHECKCAST = 0xc0;
  private static final String PRIMITIVES = "ZBCSIJFD";
  private static final String[] BOXES = {
      "Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"};
  private static final String[] UNBOXED = {
      "boolean", "byte", "char", "short", "int", "long", "float", "double"};

  private final Pool pool;
  private final Output out = new Output();
  private final boolean isStatic;
  private final String descriptor;
  private final List<String> parameters;

  public Code(Pool pool, boolean isStatic, String descriptor) {
    this.pool = pool;
    this.isStatic = isStatic;
    this.descriptor = descriptor;
    parameters = parameters(descriptor);
  }

  public static List<String> parameters(String descriptor) {
    List<String> types = new ArrayList<>();
    for (int start = 1, end; descriptor.charAt(start) != ')'; start = end + 1) {
      for (end = start; descriptor.charAt(end) == '[';) end++;
      if (descriptor.charAt(end) == 'L') end = descriptor.indexOf(';', end);
      types.add(descriptor.substring(start, end + 1));
    }
    return types;
  }

  /** The whole body: `return Remote.operation(member, this or null, arguments)`. */
  public Code forward(String operation, String member) {
    out.u1(LDC_W).u2(pool.string(member));
    if (isStatic) {
      out.u1(ACONST_NULL);
    } else {
      self();
    }
    out.u1(SIPUSH).u2(parameters.size()).u1(ANEWARRAY).u2(pool.type("java/lang/Object"));
    int slot = isStatic ? 0 : 1;
    for (int i = 0; i < parameters.size(); i++) {
      out.u1(DUP).u1(SIPUSH).u2(i);
      slot = load(parameters.get(i), slot);
      box(parameters.get(i));
      out.u1(AASTORE);
    }
    invoke(INVOKESTATIC, "proctor/link/Remote", operation,
        "(Ljava/lang/String;" + OBJECT + "[" + OBJECT + ")" + OBJECT);
    return giveBack(descriptor.substring(descriptor.indexOf(')') + 1));
  }

  public Code self() {
    load(OBJECT, 0);
    return this;
  }

  /** Pushes the first `count` arguments. */
  public Code arguments(int count) {
    int slot = isStatic ? 0 : 1;
    for (String type : parameters.subList(0, count)) slot = load(type, slot);
    return this;
  }

  public Code invoke(int opcode, String owner, String name, String signature) {
    out.u1(opcode).u2(pool.member(Pool.METHOD, owner, name, signature));
    return this;
  }

  /** Returns the object on the stack as `type`. */
  public Code giveBack(String type) {
    int primitive = PRIMITIVES.indexOf(type);
    if (type.equals("V")) {
      out.u1(RETURN);
      return this;
    } else if (primitive >= 0) {
      String box = "java/lang/" + BOXES[primitive];
      out.u1(CHECKCAST).u2(pool.type(box));
      invoke(INVOKEVIRTUAL, box, UNBOXED[primitive] + "Value", "()" + type);
    } else {
      out.u1(CHECKCAST).u2(
          pool.type(type.startsWith("[") ? type : type.substring(1, type.length() - 1)));
    }
    out.u1(IRETURN + family(type));
    return this;
  }

  /** The Code attribute. */
  public void writeTo(Output method) {
    int slots = 2 * parameters.size() + 1;
    Output body = new Output().u2(slots + 8).u2(slots).block(out).u2(0).u2(0);
    method.u2(pool.text("Code")).block(body);
  }

  /** Gives the next free slot. */
  private int load(String type, int slot) {
    out.u1(ILOAD + family(type)).u1(slot);
    return slot + (type.equals("J") || type.equals("D") ? 2 : 1);
  }

  private void box(String type) {
    int primitive = PRIMITIVES.indexOf(type);
    if (primitive < 0) return;
    String box = "java/lang/" + BOXES[primitive];
    invoke(INVOKESTATIC, box, "valueOf", "(" + type + ")L" + box + ";");
  }

  /** Loads and returns have an opcode each for int, long, float, double and object, in a row. */
  private static int family(String type) {
    return type.length() > 1 ? 4 : "JFD".indexOf(type) + 1;
  }
}
