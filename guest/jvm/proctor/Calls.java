package proctor;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Answers the judge's calls of the solution's functions. */
final class Calls {
  private final Driver driver;
  private final Map<String, List<Method>> functions = new HashMap<>();

  Calls(Driver driver) {
    this.driver = driver;
  }

  void serve() throws IOException, ReflectiveOperationException {
    driver.channel.send("ready");
    for (Object call; (call = driver.channel.receive()) != null;) {
      String name = (String) ((List<?>) call).get(0);
      driver.channel.write(answer(name, (List<?>) ((List<?>) call).get(1)));
    }
  }

  private byte[] answer(String name, List<?> arguments) throws ReflectiveOperationException {
    Throwable thrown;
    try {
      Invocation invocation = choose(name, arguments);
      return Results.frame(invocation.invoke(receiver((Method) invocation.target)));
    } catch (Refusal refusal) {
      Object failure = Failures.of(refusal.status, refusal.getMessage());
      return Encoder.frame(Arrays.asList("refused", failure));
    } catch (InvocationTargetException error) {
      // A class that cannot be initialised fails the whole solution, and meets no case.
      if (error.getCause() instanceof LinkageError || Failures.isOutOfMemory(error)) throw error;
      thrown = error.getCause();
    }
    return Encoder.frame(Arrays.asList("raised", driver.failures.of("runtime_error", thrown)));
  }

  /** The overload that takes the arguments with the least conversion. */
  private Invocation choose(String name, List<?> arguments) throws ReflectiveOperationException {
    if (!functions.containsKey(name)) functions.put(name, find(name));
    Invocation best = null;
    Refusal refusal = Refusal.ofCall("the solution defines no function named " + name);
    for (Method method : functions.get(name)) {
      try {
        Invocation candidate = new Invocation(driver.program, method, arguments, Map.of());
        if (best == null || rank(candidate) < rank(best)) best = candidate;
      } catch (Refusal unfit) {
        refusal = Refusal.ofCall(name + " does not take these arguments: " + unfit.getMessage());
      }
    }
    if (best == null) throw refusal;
    return best;
  }

  /** Lower for what the conventions ask for: a public static method of a public class. */
  private static long rank(Invocation candidate) {
    int modifiers = candidate.target.getModifiers();
    Class<?> owner = candidate.target.getDeclaringClass();
    long rank = Modifier.isPrivate(modifiers) ? 1 : 0;
    rank = 2 * rank + (owner.getName().contains("$") ? 1 : 0);
    rank = 2 * rank + (Modifier.isPublic(owner.getModifiers()) ? 0 : 1);
    rank = 2 * rank + (Modifier.isStatic(modifiers) ? 0 : 1);
    return (rank << 40) + 2 * candidate.cost + (Modifier.isPublic(modifiers) ? 0 : 1);
  }

  /** A name that is no identifier has underscores for its odd characters, or one at its end. */
  private List<Method> find(String name) throws ClassNotFoundException {
    String bare = name.substring(name.lastIndexOf('.') + 1);
    char[] letters = bare.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      if (!Character.isJavaIdentifierPart(letters[i])) letters[i] = '_';
    }
    List<Method> found = new ArrayList<>();
    for (String spelling : List.of(bare, new String(letters), bare + "_", "_" + bare)) {
      for (Class<?> owner : driver.program.declaring(spelling + "(")) {
        for (Method method : owner.getDeclaredMethods()) {
          boolean callable = !method.isSynthetic() && !Modifier.isAbstract(method.getModifiers());
          if (callable && method.getName().equals(spelling)) found.add(method);
        }
      }
      if (!found.isEmpty()) break;
    }
    return found;
  }

  /** Nothing for a static method; else a Kotlin object, or a new instance for each call. */
  private Object receiver(Method method) throws ReflectiveOperationException {
    Class<?> owner = method.getDeclaringClass();
    Class.forName(owner.getName(), true, driver.program);
    if (Modifier.isStatic(method.getModifiers())) return null;
    for (Class<?> holder : Arrays.asList(owner, owner.getEnclosingClass())) {
      if (holder == null) continue;
      for (Field field : holder.getDeclaredFields()) {
        boolean named = field.getName().equals(holder == owner ? "INSTANCE" : "Companion");
        if (!named || field.getType() != owner || !Modifier.isStatic(field.getModifiers())) {
          continue;
        }
        field.setAccessible(true);
        return field.get(null);
      }
    }
    try {
      Constructor<?> constructor = owner.getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (NoSuchMethodException | InstantiationException | InvocationTargetException error) {
      throw Refusal.ofCall(
          method.getName() + " is not static, and new " + owner.getName() + "() does not work");
    }
  }
}
