package proctor.link;

import java.io.File;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.AbstractMap;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.regex.Pattern;

/** The JDK's values that never change, as [kind, parts...]. A subclass crosses as its base. */
final class Immutables {
  private Immutables() {}

  /** Null for any other value. */
  static Object[] describe(Object value) {
    if (value instanceof BigInteger) {
      return parts("BigInteger", ByteBuffer.wrap(((BigInteger) value).toByteArray()));
    }
    if (value instanceof BigDecimal) {
      return parts(
          "BigDecimal", ((BigDecimal) value).unscaledValue(), ((BigDecimal) value).scale());
    }
    if (!Types.isOfJdk(value.getClass())) return null;
    if (value instanceof Optional) return parts("Optional", ((Optional<?>) value).orElse(null));
    if (value instanceof Map.Entry) {
      Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
      return parts("Entry", entry.getKey(), entry.getValue());
    }
    if (value instanceof OptionalInt) {
      OptionalInt number = (OptionalInt) value;
      return parts("OptionalInt", number.isPresent() ? number.getAsInt() : null);
    }
    if (value instanceof OptionalLong) {
      OptionalLong number = (OptionalLong) value;
      return parts("OptionalLong", number.isPresent() ? number.getAsLong() : null);
    }
    if (value instanceof OptionalDouble) {
      OptionalDouble number = (OptionalDouble) value;
      return parts("OptionalDouble", number.isPresent() ? number.getAsDouble() : null);
    }
    if (value == String.CASE_INSENSITIVE_ORDER) return parts("caseless");
    if (value == Comparator.reverseOrder()) return parts("reverse");
    if (value == Comparator.naturalOrder()) return parts("natural");
    Object[] statistics = describeStatistics(value);
    return statistics != null ? statistics : describeText(value);
  }

  static Object create(Object[] parts) throws ReflectiveOperationException {
    Object first = parts.length > 1 ? parts[1] : null;
    switch ((String) parts[0]) {
      case "BigInteger":
        byte[] magnitude = new byte[((ByteBuffer) first).remaining()];
        Packing.unpack(first, magnitude);
        return new BigInteger(magnitude);
      case "BigDecimal":
        return new BigDecimal((BigInteger) first, (Integer) parts[2]);
      case "Optional":
        return Optional.ofNullable(first);
      case "Entry":
        return new AbstractMap.SimpleEntry<>(first, parts[2]);
      case "OptionalInt":
        return first == null ? OptionalInt.empty() : OptionalInt.of((Integer) first);
      case "OptionalLong":
        return first == null ? OptionalLong.empty() : OptionalLong.of((Long) first);
      case "OptionalDouble":
        return first == null ? OptionalDouble.empty() : OptionalDouble.of((Double) first);
      case "IntStatistics":
        return new IntSummaryStatistics(
            (Long) first, (Integer) parts[2], (Integer) parts[3], (Long) parts[4]);
      case "LongStatistics":
        return new LongSummaryStatistics(
            (Long) first, (Long) parts[2], (Long) parts[3], (Long) parts[4]);
      case "DoubleStatistics":
        return new DoubleSummaryStatistics(
            (Long) first, (Double) parts[2], (Double) parts[3], (Double) parts[4]);
      case "caseless":
        return String.CASE_INSENSITIVE_ORDER;
      case "reverse":
        return Comparator.reverseOrder();
      case "natural":
        return Comparator.naturalOrder();
      default:
        return parse((String) parts[0], (String) first, parts.length > 2 ? parts[2] : null);
    }
  }

  /** A stream's summary crosses as it is now: its getters are final, so none can be forwarded. */
  private static Object[] describeStatistics(Object value) {
    if (value instanceof IntSummaryStatistics) {
      IntSummaryStatistics of = (IntSummaryStatistics) value;
      return parts("IntStatistics", of.getCount(), of.getMin(), of.getMax(), of.getSum());
    }
    if (value instanceof LongSummaryStatistics) {
      LongSummaryStatistics of = (LongSummaryStatistics) value;
      return parts("LongStatistics", of.getCount(), of.getMin(), of.getMax(), of.getSum());
    }
    if (!(value instanceof DoubleSummaryStatistics)) return null;
    DoubleSummaryStatistics of = (DoubleSummaryStatistics) value;
    return parts("DoubleStatistics", of.getCount(), of.getMin(), of.getMax(), of.getSum());
  }

  private static Object[] describeText(Object value) {
    Class<?> type = value.getClass();
    if (value instanceof Pattern) {
      return parts("Pattern", value.toString(), ((Pattern) value).flags());
    }
    if (value instanceof Locale) return parts("Locale", ((Locale) value).toLanguageTag());
    if (value instanceof Charset) return parts("Charset", value.toString());
    if (value instanceof Path) return parts("Path", value.toString());
    if (value instanceof ZoneId) return parts("ZoneId", value.toString());
    boolean written = value instanceof UUID || value instanceof URI || value instanceof File
        || value instanceof MathContext;
    if (written) return parts(type.getSimpleName(), value.toString());
    return timeParser(type) == null ? null : parts("time", value.toString(), type);
  }

  private static Object parse(String kind, String text, Object detail)
      throws ReflectiveOperationException {
    switch (kind) {
      case "Pattern":
        return Pattern.compile(text, (Integer) detail);
      case "Locale":
        return Locale.forLanguageTag(text);
      case "Charset":
        return Charset.forName(text);
      case "Path":
        return Path.of(text);
      case "ZoneId":
        return ZoneId.of(text);
      case "UUID":
        return UUID.fromString(text);
      case "URI":
        return URI.create(text);
      case "File":
        return new File(text);
      case "MathContext":
        return new MathContext(text);
      case "time":
        return timeParser((Class<?>) detail).invoke(null, text);
      default:
        throw new Broken("no value is a " + kind);
    }
  }

  private static Method timeParser(Class<?> type) {
    try {
      boolean isTime = type.getPackageName().equals("java.time");
      return isTime ? type.getMethod("parse", CharSequence.class) : null;
    } catch (NoSuchMethodException none) {
      return null;
    }
  }

  private static Object[] parts(Object... parts) {
    return parts;
  }
}
