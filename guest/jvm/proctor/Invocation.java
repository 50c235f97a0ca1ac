package proctor;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A method or constructor, with arguments that have been converted for it. */
final class Invocation {
  private static final int COST_OF_OMISSION = 1 << 20;

  final Executable target;
  final long cost;
  private final Object[] arguments;
  private Executable stub;
  private int defaulted;

  /** A value that is missing or null takes Kotlin's default, where null would not do. */
  Invocation(Program program, Executable target, List<?> values, Map<Type, Type> variables)
      throws ReflectiveOperationException {
    this.target = target;
    Type[] types = target.getGenericParameterTypes();
    if (values.size() > types.length || types.length != target.getParameterCount()) {
      throw Refusal.ofCall(values.size() + " are given for " + types.length + " parameters");
    }
    Arguments converter = new Arguments(program);
    arguments = new Object[types.length];
    for (int i = 0; i < types.length; i++) {
      Class<?> raw = target.getParameterTypes()[i];
      boolean missing = i >= values.size();
      Object value = missing ? null : values.get(i);
      if (missing) converter.cost += COST_OF_OMISSION;
      if (value == null) {
        boolean nullable = !raw.isPrimitive() && !has(program.nonNullParameters(target), i);
        if ((missing || !nullable) && hasDefault(program, i)) {
          defaulted |= 1 << i;
          arguments[i] = Array.get(Array.newInstance(raw, 1), 0);
          continue;
        }
        if (missing && target.isVarArgs() && i == types.length - 1) {
          value = List.of();
        } else if (!nullable) {
          throw Refusal.ofCall("parameter " + (i + 1) + (missing ? " is not given" : " is null"));
        }
      }
      arguments[i] = converter.convert(value, types[i], variables);
    }
    cost = converter.cost;
  }

  Object invoke(Object receiver) throws ReflectiveOperationException {
    if (defaulted == 0) return invoke(target, receiver, arguments);
    List<Object> all = new ArrayList<>(Arrays.asList(arguments));
    if (receiver != null) all.add(0, receiver);
    all.add(defaulted);
    all.add(null);
    return invoke(stub, null, all.toArray());
  }

  private static Object invoke(Executable executable, Object receiver, Object[] arguments)
      throws ReflectiveOperationException {
    executable.setAccessible(true);
    return executable instanceof Method ? ((Method) executable).invoke(receiver, arguments)
                                        : ((Constructor<?>) executable).newInstance(arguments);
  }

  private static boolean has(int mask, int index) {
    return index < Integer.SIZE && (mask >> index & 1) != 0;
  }

  private boolean hasDefault(Program program, int index) {
    if (stub == null) stub = findStub();
    return stub != null && has(program.defaultParameters(stub), index);
  }

  /** Kotlin's stub takes the receiver, the parameters, a mask of those left out, and a marker. */
  private Executable findStub() {
    Class<?> owner = target.getDeclaringClass();
    boolean method = target instanceof Method;
    List<Class<?>> wanted = new ArrayList<>(Arrays.asList(target.getParameterTypes()));
    if (method && !Modifier.isStatic(target.getModifiers())) wanted.add(0, owner);
    wanted.add(int.class);
    String name = method ? target.getName() + "$default" : target.getName();
    for (Executable other : method ? owner.getDeclaredMethods() : owner.getDeclaredConstructors()) {
      List<Class<?>> types = Arrays.asList(other.getParameterTypes());
      if (!other.isSynthetic() || !other.getName().equals(name) || types.isEmpty()) continue;
      if (types.subList(0, types.size() - 1).equals(wanted)) return other;
    }
    return null;
  }
}
