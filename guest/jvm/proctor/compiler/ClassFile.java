package proctor.compiler;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the driver needs of a class file and reflection does not give. See JVMS chapter 4. */
final class ClassFile {
  static final int UTF8 = 1;
  static final int CLASS = 7;
  static final int METHOD = 10;
  static final int NAME_AND_TYPE = 12;
  static final int METHOD_HANDLE = 15;
  static final int POOL_COUNT_AT = 8;

  /** The size of a constant after its tag, by tag. */
  private static final int[] CONSTANT_SIZES = {
      0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

  final byte[] bytes;
  final String name;
  final boolean isPublic;
  String source = "";

  /** Where each constant's tag is; 0 for an index that is not used. */
  final int[] constants;

  final int poolEnd;
  final List<Bytecode> bodies = new ArrayList<>();

  /** Lines that Kotlin inlined, as [first line here, count, file, first line there]. */
  final List<Object> inlined = new ArrayList<>();

  /** By name and descriptor: [mask of non-null parameters, mask of those with a default]. */
  final Map<String, Object> methods = new LinkedHashMap<>();

  private int at = POOL_COUNT_AT;

  ClassFile(byte[] bytes) throws IOException {
    this.bytes = bytes;
    constants = new int[next()];
    for (int i = 1; i < constants.length; i++) {
      constants[i] = at;
      int size = CONSTANT_SIZES[bytes[at]];
      at += 1 + size + (bytes[at] == UTF8 ? uint16(at + 1) : 0);
      if (size == 8) i++;
    }
    poolEnd = at;
    isPublic = (next() & 1) != 0;
    name = text(reference(next(), 0)).replace('/', '.');
    next();
    int interfaces = next();
    at += 2 * interfaces;
    for (int fields = next(); fields > 0; fields--) {
      at += 6;
      attributes();
    }
    for (int count = next(); count > 0; count--) readMethod();
    Map<String, Integer> attributes = attributes();
    if (attributes.containsKey("SourceFile")) source = text(uint16(attributes.get("SourceFile")));
    Integer map = attributes.get("SourceDebugExtension");
    if (map != null) readLineMap(new String(bytes, map, int32(map - 4), StandardCharsets.UTF_8));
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

  /** As "java/lang/System.exit". */
  String methodName(int constant) throws IOException {
    return text(reference(reference(constant, 0), 0)) + "."
        + text(reference(reference(constant, 1), 0));
  }

  private int next() {
    at += 2;
    return uint16(at - 2);
  }

  /** Where the content of each attribute starts, by name. */
  private Map<String, Integer> attributes() throws IOException {
    Map<String, Integer> found = new HashMap<>();
    for (int count = next(); count > 0; count--) {
      found.put(text(next()), at + 4);
      at += 4 + within(at + 4, int32(at), 0);
    }
    return found;
  }

  private void readMethod() throws IOException {
    boolean synthetic = (next() & 0x1000) != 0;
    String key = text(next()) + text(next());
    Map<String, Integer> attributes = attributes();
    Integer annotations = attributes.get("RuntimeInvisibleParameterAnnotations");
    int defaults = 0;
    Integer code = attributes.get("Code");
    if (code != null) {
      Bytecode body = new Bytecode(this, code + 8, int32(code + 4));
      bodies.add(body);
      if (synthetic) defaults = body.testedBits();
    }
    methods.put(key, List.of(annotations == null ? 0 : nonNullParameters(annotations), defaults));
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
