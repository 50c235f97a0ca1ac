package proctor.compiler;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import proctor.bytecode.Code;
import proctor.bytecode.Output;
import proctor.bytecode.Pool;

/** Changes to a class file that move none of its instructions. */
final class Patch {
  /** Finds where a stub has the accessors of a field. */
  interface Accessors {
    /** Null if the field is not one of the solution's objects or classes. */
    ClassFile holder(String owner, String field) throws IOException;
  }

  private static final byte REF_INVOKE_STATIC = 6;
  private static final List<String> SWITCHES_OFF =
      List.of("Lorg/junit/Ignore;", "Lorg/junit/jupiter/api/Disabled;");

  private final ClassFile file;
  private final ByteBuffer patched;
  private final Pool pool;

  Patch(ClassFile file) {
    this.file = file;
    patched = ByteBuffer.wrap(file.bytes.clone());
    pool = new Pool(file.constants.length);
  }

  byte[] result() {
    int start = ClassFile.POOL_COUNT_AT + 2;
    Output out = new Output().bytes(file.bytes, 0, ClassFile.POOL_COUNT_AT);
    pool.writeTo(out, patched.array(), start, file.poolEnd - start);
    return out.bytes(patched.array(), file.poolEnd, file.bytes.length - file.poolEnd).toArray();
  }

  /**
   * Points System.exit, Runtime.exit and Runtime.halt at `proctor.Exits`, which can tell who is
   * exiting and with what code. New JDKs have no SecurityManager to ask.
   */
  Patch exits() throws IOException {
    Set<Integer> onceVirtual = new HashSet<>();
    for (int constant = 1; constant < file.constants.length; constant++) {
      if (file.tag(constant) != Pool.METHOD) continue;
      String[] target = file.target(constant);
      boolean exits = target[1].equals("exit");
      if (target[0].equals("java/lang/System") && exits) {
        redirect(constant, "(I)V");
      } else if (target[0].equals("java/lang/Runtime") && (exits || target[1].equals("halt"))) {
        redirect(constant, "(Ljava/lang/Runtime;I)V");
        onceVirtual.add(constant);
      }
    }
    if (!onceVirtual.isEmpty()) makeStatic(onceVirtual);
    return this;
  }

  /** Turns each use of a stub's field into a call, which is as long and takes the same operands. */
  Patch fields(Accessors accessors) throws IOException {
    for (ClassFile.Member method : file.methods) {
      if (method.body == null) continue;
      for (int at : method.body.find(Code.GETSTATIC, Code.PUTFIELD)) {
        String[] field = file.target(file.uint16(at + 1));
        ClassFile holder = accessors.holder(field[0], field[1]);
        if (holder == null) continue;
        int opcode = method.body.opcode(at);
        boolean writes = opcode == Code.PUTSTATIC || opcode == Code.PUTFIELD;
        boolean ofInterface = holder.is(Modifier.INTERFACE);
        // A class inherits the accessor, and may be the only one that the tests have access to.
        int accessor = pool.member(ofInterface ? Pool.INTERFACE_METHOD : Pool.METHOD,
            ofInterface ? holder.internalName : field[0], Stub.accessorName(field[1], writes),
            Stub.accessorType(field[2], opcode <= Code.PUTSTATIC, writes));
        patched.put(at, (byte) Code.INVOKESTATIC).putShort(at + 1, (short) accessor);
      }
    }
    return this;
  }

  /**
   * Misspells `@Disabled` and `@Ignore`: reflection passes over an annotation that has no class.
   */
  Patch switchOn() throws IOException {
    for (int constant = 1; constant < file.constants.length; constant++) {
      if (file.tag(constant) == Pool.UTF8 && SWITCHES_OFF.contains(file.text(constant))) {
        patched.put(file.constants[constant] + 4, (byte) '_');
      }
    }
    return this;
  }

  private void redirect(int method, String descriptor) {
    patched.putShort(file.constants[method] + 1, (short) pool.type("proctor/Exits"));
    patched.putShort(file.constants[method] + 3, (short) pool.nameAndType("exit", descriptor));
  }

  /** The receiver stays on the stack, as the first argument. */
  private void makeStatic(Set<Integer> methods) {
    for (ClassFile.Member method : file.methods) {
      if (method.body == null) continue;
      for (int at : method.body.find(Code.INVOKEVIRTUAL, Code.INVOKEVIRTUAL)) {
        if (methods.contains(file.uint16(at + 1))) patched.put(at, (byte) Code.INVOKESTATIC);
      }
    }
    for (int constant = 1; constant < file.constants.length; constant++) {
      int at = file.constants[constant];
      if (file.tag(constant) == Pool.METHOD_HANDLE && methods.contains(file.uint16(at + 2))) {
        patched.put(at + 1, REF_INVOKE_STATIC);
      }
    }
  }
}
