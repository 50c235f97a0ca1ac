package proctor.compiler;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;

/**
 * Points a class's references to System.exit, Runtime.exit and Runtime.halt at `proctor.Exits`,
 * which can tell who is exiting and with what code. New JDKs have no SecurityManager to ask.
 */
final class ExitPatch {
  private static final byte REF_INVOKE_STATIC = 6;

  private final ClassFile file;
  private final ByteBuffer patched;
  private final ByteArrayOutputStream addedBytes = new ByteArrayOutputStream();
  private final DataOutputStream added = new DataOutputStream(addedBytes);
  private int poolCount;

  private ExitPatch(ClassFile file) {
    this.file = file;
    patched = ByteBuffer.wrap(file.bytes.clone());
    poolCount = file.constants.length;
  }

  static byte[] apply(ClassFile file) throws IOException {
    return new ExitPatch(file).result();
  }

  private byte[] result() throws IOException {
    Set<Integer> onceVirtual = new HashSet<>();
    for (int constant = 1; constant < file.constants.length; constant++) {
      if (file.tag(constant) != ClassFile.METHOD) continue;
      String method = file.methodName(constant);
      if (method.equals("java/lang/System.exit")) {
        redirect(constant, "(I)V");
      } else if (method.equals("java/lang/Runtime.exit")
          || method.equals("java/lang/Runtime.halt")) {
        redirect(constant, "(Ljava/lang/Runtime;I)V");
        onceVirtual.add(constant);
      }
    }
    if (!onceVirtual.isEmpty()) makeStatic(onceVirtual);
    patched.putShort(ClassFile.POOL_COUNT_AT, (short) poolCount);
    return ByteBuffer.allocate(file.bytes.length + added.size())
        .put(patched.array(), 0, file.poolEnd)
        .put(addedBytes.toByteArray())
        .put(patched.array(), file.poolEnd, file.bytes.length - file.poolEnd)
        .array();
  }

  private void redirect(int method, String descriptor) throws IOException {
    int owner = add(ClassFile.CLASS, add("proctor/Exits"));
    int nameAndType = add(ClassFile.NAME_AND_TYPE, add("exit"), add(descriptor));
    patched.putShort(file.constants[method] + 1, (short) owner);
    patched.putShort(file.constants[method] + 3, (short) nameAndType);
  }

  /** The receiver stays on the stack, as the first argument. */
  private void makeStatic(Set<Integer> methods) {
    for (Bytecode body : file.bodies) {
      for (int at : body.find(Bytecode.INVOKEVIRTUAL)) {
        if (methods.contains(file.uint16(at + 1))) patched.put(at, (byte) Bytecode.INVOKESTATIC);
      }
    }
    for (int constant = 1; constant < file.constants.length; constant++) {
      int at = file.constants[constant];
      if (file.tag(constant) == ClassFile.METHOD_HANDLE && methods.contains(file.uint16(at + 2))) {
        patched.put(at + 1, REF_INVOKE_STATIC);
      }
    }
  }

  private int add(String text) throws IOException {
    added.writeByte(ClassFile.UTF8);
    added.writeUTF(text);
    return poolCount++;
  }

  private int add(int tag, int... references) throws IOException {
    added.writeByte(tag);
    for (int reference : references) added.writeShort(reference);
    return poolCount++;
  }
}
