package proctor;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the judge's values. An integer becomes the smallest of Integer, Long and BigInteger. */
final class Decoder {
  private final byte[] bytes;
  private int at;

  Decoder(byte[] bytes) {
    this.bytes = bytes;
  }

  int int32() {
    return uint16() | uint16() << 16;
  }

  Object value() {
    char tag = (char) bytes[at++];
    switch (tag) {
      case 'N':
        return null;
      case 'T':
        return true;
      case 'F':
        return false;
      case 'i':
        return int32();
      case 'l':
        return bigInteger();
      case 'g':
        return Double.longBitsToDouble(int32() & 0xffffffffL | (long) int32() << 32);
      case 'u':
        return text(chunk());
      case 's':
        return chunk();
      case '[':
      case '(':
      case '<':
      case '>':
        return list();
      case '{':
        return map();
      default:
        throw new IllegalArgumentException("the JVM has no value for the tag " + tag);
    }
  }

  private int uint16() {
    return bytes[at++] & 0xff | (bytes[at++] & 0xff) << 8;
  }

  private byte[] chunk() {
    int size = int32();
    at += size;
    return Arrays.copyOfRange(bytes, at - size, at);
  }

  private List<Object> list() {
    int count = int32();
    List<Object> items = new ArrayList<>(count);
    while (items.size() < count) items.add(value());
    return items;
  }

  private Map<Object, Object> map() {
    Map<Object, Object> entries = new LinkedHashMap<>();
    while (bytes[at] != '0') entries.put(value(), value());
    at++;
    return entries;
  }

  private Object bigInteger() {
    int count = int32();
    byte[] magnitude = new byte[2 * Math.abs(count) + 2];
    for (int bit = 0; bit < 15 * Math.abs(count); bit += 15) {
      int last = magnitude.length - 1 - bit / 8;
      for (int rest = uint16() << bit % 8; rest != 0; rest >>= 8) magnitude[last--] |= (byte) rest;
    }
    BigInteger number = new BigInteger(count < 0 ? -1 : 1, magnitude);
    return number.bitLength() < Long.SIZE ? (Object) number.longValue() : number;
  }

  /** The JDK's decoder would replace lone surrogates, so those are read here. */
  private static String text(byte[] raw) {
    StringBuilder text = new StringBuilder();
    int start = 0;
    for (int i = 0; i + 2 < raw.length; i++) {
      if (raw[i] != (byte) 0xed || (raw[i + 1] & 0xe0) != 0xa0) continue;
      text.append(new String(raw, start, i - start, StandardCharsets.UTF_8));
      text.append((char) (0xd000 | (raw[i + 1] & 0x3f) << 6 | raw[i + 2] & 0x3f));
      start = i + 3;
      i += 2;
    }
    String rest = new String(raw, start, raw.length - start, StandardCharsets.UTF_8);
    return start == 0 ? rest : text.append(rest).toString();
  }
}
