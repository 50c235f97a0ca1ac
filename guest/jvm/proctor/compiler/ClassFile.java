package proctor.compiler;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import proctor.bytecode.Pool;

/**
 * A class file, read in place. See JVMS chapter 4. One that is malformed throws an IOException or
 * an IndexOutOfBoundsException, here or in a later question.
 */
final class ClassFile {
  static final int POOL_COUNT_AT = 8;
  static final int SYNTHETIC = 0x1000;
  static final int ENUM = 0x4000;
  static final String ANNOTATIONS = "RuntimeVisibleAnnotations";

  /** The size of a constant after its tag, by tag. */
  private static final int[] CONSTANT_SIZES = {
      0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

  /** A field or a method. */
  static final class Member {
    int access;
    String name;
    String descriptor;
    /** Where the content of each attribute starts, by name. */
    Map<String, Integer> attributes;
    /** Null for a field, or a method without code. */
    Bytecode body;

    boolean is(int flags) {
      return (access & flags) != 0;
    }
  }

  final byte[] bytes;
  final int access;
  /** Names of classes have slashes, but for `name`. The superclass of Object is "". */
  final String name;
  final String internalName;
  final String superclass;
  final List<String> interfaces = new ArrayList<>();
  final List<Member> fields = new ArrayList<>();
  final List<Member> methods = new ArrayList<>();
  final Map<String, Integer> attributes;
  String source = "";

  /** Where each constant's tag is; 0 for an index that is not used. */
  final int[] constants;

  final int poolEnd;

  /** Lines that Kotlin inlined, as [first line here, count, file, first line there]. */
  final List<List<Object>> inlined = new ArrayList<>();

  private int at = POOL_COUNT_AT;

  ClassFile(byte[] bytes) throws IOException {
    this.bytes = bytes;
    if (int32(0) != 0xcafebabe) throw new IOException("it is no class file");
    constants = new int[next()];
    for (int i = 1; i < constants.length; i++) {
      constants[i] = at;
      int size = CONSTANT_SIZES[bytes[at]];
      at += 1 + size + (bytes[at] == Pool.UTF8 ? uint16(at + 1) : 0);
      if (size == 8) i++;
    }
    poolEnd = at;
    access = next();
    internalName = typeName(next());
    name = internalName.replace('/', '.');
    int parent = next();
    superclass = parent == 0 ? "" : typeName(parent);
    for (int count = next(); count > 0; count--) interfaces.add(typeName(next()));
    for (int count = next(); count > 0; count--) fields.add(member());
    for (int count = next(); count > 0; count--) methods.add(member());
    attributes = attributes();
    Integer sourceFile = attributes.get("SourceFile");
    if (sourceFile != null) {
      within(sourceFile, int32(sourceFile - 4), 2);
      source = text(uint16(sourceFile));
    }
    Integer map = attributes.get("SourceDebugExtension");
    if (map != null) readLineMap(new String(bytes, map, int32(map - 4), StandardCharsets.UTF_8));
  }

  boolean is(int flags) {
    return (access & flags) != 0;
  }

  String packageName() {
    return name.substring(0, Math.max(0, name.lastIndexOf('.')));
  }

  /** Without its package or the classes around it. */
  String simpleName() {
    return name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1);
  }

  boolean isTopLevel() {
    return !name.contains("$");
  }

  boolean hasMethod(String nameAndDescriptor) {
    for (Member method : methods) {
      if (nameAndDescriptor.equals(method.name + method.descriptor)) return true;
    }
    return false;
  }

  /** By name and descriptor: [mask of non-null parameters, mask of those with a default]. */
  Map<String, Object> parameterMasks() throws IOException {
    Map<String, Object> masks = new LinkedHashMap<>();
    for (Member method : methods) {
      Integer annotations = method.attributes.get("RuntimeInvisibleParameterAnnotations");
      int defaults = method.is(SYNTHETIC) && method.body != null ? method.body.testedBits() : 0;
      masks.put(method.name + method.descriptor,
          List.of(annotations == null ? 0 : nonNullParameters(annotations), defaults));
    }
    return masks;
  }

  /** Where each annotation that is seen at run time starts and ends, by its type's descriptor. */
  Map<String, int[]> annotations(Map<String, Integer> owner) throws IOException {
    Map<String, int[]> found = new LinkedHashMap<>();
    Integer start = owner.get(ANNOTATIONS);
    if (start == null) return found;
    for (int count = uint16(start), offset = start + 2; count > 0; count--) {
      int end = afterAnnotation(offset, 0);
      found.put(text(uint16(offset)), new int[] {offset, end});
      offset = end;
    }
    return found;
  }

  /** Where an annotation's value that starts at `offset` ends. */
  int afterValue(int offset, int depth) throws IOException {
    if (depth > 100) throw new IOException("an annotation is too deep");
    if (bytes[offset] == '@') return afterAnnotation(offset + 1, depth + 1);
    if (bytes[offset] != '[') return offset + (bytes[offset] == 'e' ? 5 : 3);
    int count = uint16(offset + 1);
    for (offset += 3; count > 0; count--) offset = afterValue(offset, depth + 1);
    return offset;
  }

  /** The lines of source that a method has code for. */
  List<Integer> lines(Member method) throws IOException {
    List<Integer> lines = new ArrayList<>();
    Integer code = method.attributes.get("Code");
    if (code == null) return lines;
    at = code + 8 + within(code + 8, int32(code + 4), 0);
    int handlers = next();
    at += 8 * handlers;
    Integer table = attributes().get("LineNumberTable");
    for (int i = 0; table != null && i < uint16(table); i++) lines.add(uint16(table + 4 + 4 * i));
    return lines;
  }

  int uint16(int offset) {
    return (bytes[offset] & 0xff) << 8 | bytes[offset + 1] & 0xff;
  }

  int int32(int offset) {
    return ByteBuffer.wrap(bytes).getInt(offset);
  }

  /** A length that the file declares, checked so that skipping it moves on and stays inside. */
  int within(int offset, int length, int least) {
    if (length >= least && length <= bytes.length - offset) return length;
    throw new IndexOutOfBoundsException("a length of " + length + " at byte " + offset);
  }

  int tag(int constant) {
    return constants[constant] == 0 ? 0 : bytes[constants[constant]];
  }

  /** The first or second constant that a constant refers to. */
  int reference(int constant, int which) {
    return uint16(constants[constant] + 1 + 2 * which);
  }

  String text(int constant) throws IOException {
    int start = constants[constant] + 1;
    return new DataInputStream(new ByteArrayInputStream(bytes, start, bytes.length - start))
        .readUTF();
  }

  String typeName(int constant) throws IOException {
    return text(reference(constant, 0));
  }

  /** Of a reference to a field or a method: its owner, name and descriptor. */
  String[] target(int constant) throws IOException {
    int nameAndType = reference(constant, 1);
    return new String[] {typeName(reference(constant, 0)), text(reference(nameAndType, 0)),
        text(reference(nameAndType, 1))};
  }

  /** The methods of these classes that this one calls, without what Kotlin adds to their names. */
  Set<String> calledOn(Set<String> owners) throws IOException {
    Set<String> names = new HashSet<>();
    for (int constant = 1; constant < constants.length; constant++) {
      if (tag(constant) != Pool.METHOD && tag(constant) != Pool.INTERFACE_METHOD) continue;
      String[] target = target(constant);
      if (owners.contains(target[0])) names.add(target[1].split("[$-]", 2)[0]);
    }
    return names;
  }

  private int next() {
    at += 2;
    return uint16(at - 2);
  }

  private int afterAnnotation(int offset, int depth) throws IOException {
    int count = uint16(offset + 2);
    for (offset += 4; count > 0; count--) offset = afterValue(offset + 2, depth);
    return offset;
  }

  private Map<String, Integer> attributes() throws IOException {
    Map<String, Integer> found = new LinkedHashMap<>();
    for (int count = next(); count > 0; count--) {
      found.put(text(next()), at + 4);
      at += 4 + within(at + 4, int32(at), 0);
    }
    return found;
  }

  private Member member() throws IOException {
    Member member = new Member();
    member.access = next();
    member.name = text(next());
    member.descriptor = text(next());
    member.attributes = attributes();
    Integer code = member.attributes.get("Code");
    if (code != null) member.body = new Bytecode(this, code + 8, int32(code + 4));
    return member;
  }

  /** Stops at an annotation with values, which Kotlin's own never have. */
  private int nonNullParameters(int start) throws IOException {
    int mask = 0;
    int offset = start + 1;
    for (int i = 0; i < Math.min(bytes[start] & 0xff, Integer.SIZE); i++) {
      int count = uint16(offset);
      for (offset += 2; count > 0; count--, offset += 4) {
        if (text(uint16(offset)).equals("Lorg/jetbrains/annotations/NotNull;")) mask |= 1 << i;
        if (uint16(offset + 2) != 0) return mask;
      }
    }
    return mask;
  }

  /** The first stratum of a JSR 45 map: files as "+ ID NAME", lines as "THERE#ID,COUNT:HERE". */
  private void readLineMap(String map) {
    Map<String, String> files = new HashMap<>();
    boolean inLines = false;
    for (String line : map.split("\n")) {
      if (inLines && line.startsWith("*")) return;
      if (inLines) {
        String[] parts = line.split("[#,:]");
        int count = parts.length == 4 ? Integer.parseInt(parts[2]) : 1;
        int here = Integer.parseInt(parts[parts.length - 1]);
        inlined.add(
            List.of(here, count, files.getOrDefault(parts[1], ""), Integer.parseInt(parts[0])));
      } else if (line.startsWith("+ ")) {
        String[] parts = line.split(" ", 3);
        files.put(parts[1], parts[2]);
      }
      inLines |= line.equals("*L");
    }
  }
}
