package proctor.link;

/**
 * What the code of stubs and stand-ins calls. All of these take the member, the receiver or null,
 * and the arguments. A member is "owner.name(descriptor)", or "owner.name" for a field.
 */
public final class Remote {
  static Side side;

  private Remote() {}

  public static Object call(String member, Object self, Object[] arguments) throws Throwable {
    return side.call(member, self, arguments);
  }

  /** From a stub's constructor: makes the object that `self` stands for. */
  public static Object construct(String member, Object self, Object[] arguments) throws Throwable {
    ((TestSide) side).construct(member, self, arguments);
    return null;
  }

  /** The argument is the object, unless the field is static. */
  public static Object read(String member, Object self, Object[] arguments) throws Throwable {
    return ((TestSide) side).read(member, arguments.length == 0 ? null : arguments[0]);
  }

  /** The arguments are the object, unless the field is static, and the value. */
  public static Object write(String member, Object self, Object[] arguments) throws Throwable {
    int last = arguments.length - 1;
    ((TestSide) side).write(member, last == 0 ? null : arguments[0], arguments[last]);
    return null;
  }

  /** For an `equals` that a compiler wrote. `fields` are those that it compares, with commas. */
  public static Object sameFields(String fields, Object self, Object[] arguments) throws Throwable {
    return ((TestSide) side).equality.sameFields(fields, self, arguments[0]);
  }

  /** An enum's constants are the tests' own, so that no two of them can be made one. */
  public static Object constant(String member, Object self, Object[] arguments) throws Throwable {
    int dot = member.indexOf('.');
    String name = member.substring(dot + 1);
    Class<?> owner = side.types.named(member.substring(0, dot));
    return side.types.constant(owner, name.isEmpty() ? (String) arguments[0] : name);
  }

  public static Object constants(String owner, Object self, Object[] arguments) throws Throwable {
    return side.types.constants(side.types.named(owner)).clone();
  }
}
