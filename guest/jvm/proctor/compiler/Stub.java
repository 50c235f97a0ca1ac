package proctor.compiler;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import proctor.bytecode.Code;
import proctor.bytecode.Output;
import proctor.bytecode.Pool;

/**
 * Writes the stub of one of the solution's classes: the same signatures, and none of its code or
 * its own annotations. Each method forwards to `proctor.link.Remote`. What is added is synthetic,
 * which compilers do not see.
 *
 * <p>A stub's constructor calls no other, since the object's state is all in the other process. The
 * tests' JVM therefore runs without the bytecode verifier; it loads nothing of the solution's.
 */
final class Stub {
  private static final Set<String> KEPT = Set.of("AnnotationDefault", "BootstrapMethods",
      "ConstantValue", "EnclosingMethod", "Exceptions", "InnerClasses", "MethodParameters",
      "NestHost", "NestMembers", "PermittedSubclasses", "Record", "RuntimeInvisibleAnnotations",
      "RuntimeInvisibleParameterAnnotations", "Signature", "SourceFile");
  /** The JVM calls these itself, at times when the object stands for nothing. */
  private static final Set<String> DROPPED = Set.of("<clinit>()V", "finalize()V",
      "fillInStackTrace()Ljava/lang/Throwable;", "getStackTrace()[Ljava/lang/StackTraceElement;",
      "setStackTrace([Ljava/lang/StackTraceElement;)V");
  private static final Set<String> FORWARDED_OF_ROOTS = Set.of(
      "java/lang/Enum.toString", "java/lang/Throwable.getMessage", "java/lang/Throwable.getCause");
  private static final Set<String> ROOTS =
      Set.of("java/lang/Object", "java/lang/Enum", "java/lang/Throwable", "java/lang/Record");
  private static final int ADDED = Modifier.PUBLIC | ClassFile.SYNTHETIC;

  private final ClassFile file;
  private final Pool pool;
  private final Output methods = new Output();
  private final Set<String> declared = new HashSet<>();
  private final boolean isThrowable;
  private int methodCount;

  /**
   * `inherited` has the superclasses, nearest first, unless the nearest has a stub. An enum's
   * interfaces follow, since its constants may implement them.
   */
  static byte[] write(ClassFile file, List<ClassFile> inherited, boolean isThrowable)
      throws IOException {
    return new Stub(file, isThrowable).write(inherited);
  }

  static String accessorName(String field, boolean writes) {
    return (writes ? "write$" : "read$") + field;
  }

  static String accessorType(String type, boolean isStatic, boolean writes) {
    return "(" + (isStatic ? "" : Code.OBJECT) + (writes ? type + ")V" : ")" + type);
  }

  private Stub(ClassFile file, boolean isThrowable) {
    this.file = file;
    this.isThrowable = isThrowable;
    pool = new Pool(file.constants.length);
  }

  private byte[] write(List<ClassFile> inherited) throws IOException {
    // An enum's constants are all of the enum's own class here.
    Output body =
        new Output().u2(file.is(ClassFile.ENUM) ? file.access & ~Modifier.ABSTRACT : file.access);
    body.bytes(file.bytes, file.poolEnd + 2, 6 + 2 * file.interfaces.size());
    body.u2(file.fields.size());
    for (ClassFile.Member field : file.fields) {
      body.u2(field.access).u2(pool.text(field.name)).u2(pool.text(field.descriptor));
      writeAttributes(body, field.attributes, null);
      addAccessors(file, field);
    }
    for (ClassFile.Member method : file.methods) addDeclared(method);
    for (ClassFile base : inherited) addInherited(base);
    body.u2(methodCount).bytes(methods);
    writeAttributes(body, file.attributes, null);

    int start = ClassFile.POOL_COUNT_AT + 2;
    Output out = new Output().bytes(file.bytes, 0, ClassFile.POOL_COUNT_AT);
    pool.writeTo(out, file.bytes, start, file.poolEnd - start);
    return out.bytes(body).toArray();
  }

  private void addDeclared(ClassFile.Member method) throws IOException {
    String signature = method.name + method.descriptor;
    if (DROPPED.contains(signature)) return;
    int access = method.access & ~(Modifier.NATIVE | Modifier.SYNCHRONIZED);
    if (file.is(ClassFile.ENUM)) access &= ~Modifier.ABSTRACT;
    add(access, method.name, method.descriptor, method.attributes,
        Modifier.isAbstract(access) ? null : bodyOf(method, signature));
  }

  private Code bodyOf(ClassFile.Member method, String signature) throws IOException {
    String owner = file.internalName;
    Code code = new Code(pool, method.is(Modifier.STATIC), method.descriptor);
    if (method.name.equals("<init>")) {
      if (isThrowable)
        code.self().invoke(Code.INVOKESPECIAL, "java/lang/Throwable", "<init>", "()V");
      return code.forward("construct", owner + "." + signature);
    }
    if (file.is(ClassFile.ENUM) && signature.equals("values()[L" + owner + ";")) {
      return code.forward("constants", owner);
    }
    if (file.is(ClassFile.ENUM) && signature.equals("valueOf(Ljava/lang/String;)L" + owner + ";")) {
      return code.forward("constant", owner + ".");
    }
    String compared = signature.equals("equals(Ljava/lang/Object;)Z") ? compared(method) : null;
    return compared != null ? code.forward("sameFields", compared)
                            : code.forward("call", owner + "." + signature);
  }

  /** The fields that the `equals` of a record or a data class compares; null for one by hand. */
  private String compared(ClassFile.Member equals) throws IOException {
    if (equals.body == null) return null;
    Set<String> fields = new LinkedHashSet<>();
    if (file.superclass.equals("java/lang/Record") && equals.body.isOneDynamicCall()) {
      for (ClassFile.Member field : file.fields) {
        if (!field.is(Modifier.STATIC)) fields.add(file.internalName + "." + field.name);
      }
    } else if (file.source.endsWith(".kt") && file.lines(equals).isEmpty()) {
      for (int at : equals.body.find(Code.GETFIELD, Code.GETFIELD)) {
        fields.add(file.internalName + "." + file.target(file.uint16(at + 1))[1]);
      }
    }
    return fields.isEmpty() ? null : String.join(",", fields);
  }

  /** What a library's or a support file's class does for the object must be done over there too. */
  private void addInherited(ClassFile base) throws IOException {
    boolean ofJdk = base.internalName.startsWith("java");
    for (ClassFile.Member method : base.methods) {
      String member = base.internalName + "." + method.name;
      String signature = method.name + method.descriptor;
      if (base.is(Modifier.INTERFACE)) {
        if (!method.is(Modifier.ABSTRACT)) continue;
      } else if (method.is(Modifier.FINAL | Modifier.ABSTRACT)) {
        declared.add(signature);
      }
      if (ROOTS.contains(base.internalName) && !FORWARDED_OF_ROOTS.contains(member)) continue;
      if (method.is(Modifier.STATIC | Modifier.PRIVATE) || ofJdk && !method.is(Modifier.PUBLIC))
        continue;
      if (method.name.startsWith("<") || DROPPED.contains(signature)) continue;
      add(ADDED, method.name, method.descriptor, Map.of(),
          new Code(pool, false, method.descriptor).forward("call", member + method.descriptor));
    }
    for (ClassFile.Member field : base.fields) {
      if (!ofJdk && !field.is(Modifier.STATIC)) addAccessors(base, field);
    }
  }

  private void addAccessors(ClassFile owner, ClassFile.Member field) throws IOException {
    if (field.is(Modifier.PRIVATE)) return;
    for (boolean writes : new boolean[] {false, true}) {
      String type = accessorType(field.descriptor, field.is(Modifier.STATIC), writes);
      String operation = writes ? "write" : field.is(ClassFile.ENUM) ? "constant" : "read";
      add(ADDED | Modifier.STATIC, accessorName(field.name, writes), type, Map.of(),
          new Code(pool, true, type).forward(operation, owner.internalName + "." + field.name));
    }
  }

  private void add(int access, String name, String descriptor, Map<String, Integer> attributes,
      Code code) throws IOException {
    if (!declared.add(name + descriptor)) return;
    methodCount++;
    methods.u2(access).u2(pool.text(name)).u2(pool.text(descriptor));
    writeAttributes(methods, attributes, code);
  }

  private void writeAttributes(Output out, Map<String, Integer> attributes, Code code)
      throws IOException {
    List<String> kept = new ArrayList<>(attributes.keySet());
    kept.retainAll(KEPT);
    boolean annotated = attributes.containsKey(ClassFile.ANNOTATIONS);
    out.u2(kept.size() + (code == null ? 0 : 1) + (annotated ? 1 : 0));
    for (String name : kept) {
      int start = attributes.get(name);
      out.bytes(file.bytes, start - 6, 6 + file.int32(start - 4));
    }
    if (code != null) code.writeTo(out);
    if (annotated) out.u2(pool.text(ClassFile.ANNOTATIONS)).block(annotations(attributes));
  }

  /** Only the languages' own, since a runner takes orders from the others. */
  private Output annotations(Map<String, Integer> attributes) throws IOException {
    Map<String, int[]> found = file.annotations(attributes);
    found.keySet().removeIf(
        type -> !type.startsWith("Lkotlin/") && !type.startsWith("Ljava/lang/"));
    Output out = new Output().u2(found.size());
    for (Map.Entry<String, int[]> annotation : found.entrySet()) {
      int[] range = annotation.getValue();
      if (annotation.getKey().equals(KotlinMetadata.TYPE) && attributes == file.attributes) {
        new KotlinMetadata(file).writeWithoutInline(out, pool);
      } else {
        out.bytes(file.bytes, range[0], range[1] - range[0]);
      }
    }
    return out;
  }
}
