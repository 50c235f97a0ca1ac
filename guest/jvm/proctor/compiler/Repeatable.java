package proctor.compiler;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import proctor.bytecode.Pool;

/**
 * Tells whether a program keeps all its state in its own classes, and reaches its input and output
 * only through `System`. `proctor.Repeats` can then run it many times in one JVM.
 */
final class Repeatable {
  private static final Pattern PLAIN = Pattern.compile("\\[.*|java/(lang|math|text|io|nio/charset"
      + "|time|util|util/(function|stream|regex|concurrent/atomic))/[^/]+|kotlin/.*"
      + "|java/lang/invoke/(LambdaMetafactory|StringConcatFactory)|java/lang/runtime/\\w+");
  private static final Pattern LASTING = Pattern.compile("java/io/(File|RandomAccessFile|Console).*"
      + "|java/io/Print(Writer|Stream)\\.<init>\\(Ljava/lang/String;.*"
      + "|java/util/Formatter\\.<init>\\(Ljava/lang/String;.*"
      + "|java/lang/(Runtime|Process\\w*|ClassLoader|ThreadGroup|Module)\\..*"
      + "|java/lang/Class\\.(?!desiredAssertionStatus|get\\w*Name).*"
      + "|java/lang/System\\.(set(?!In|Out)|clear|getProperties|console|load|inherited).*"
      + "|java/lang/String\\.intern.*"
      + "|java/lang/Thread\\.(getName|getId|threadId|toString|getDefault).*"
      + "|java/lang/Thread\\.<init>(?!.*Ljava/lang/String;).*"
      + "|java/util/(Timer|ServiceLoader)\\..*|.*\\.(setDefault\\w*|parallel\\w*)\\(.*"
      + "|kotlin/(io/(Files|path)|reflect/|jvm/JvmClass).*");

  private Repeatable() {}

  static boolean is(List<ClassFile> files) throws IOException {
    for (ClassFile file : files) {
      if (file.hasMethod("finalize()V")) return false;
      for (int constant = 1; constant < file.constants.length; constant++) {
        int tag = file.tag(constant);
        if (tag != Pool.FIELD && tag != Pool.METHOD && tag != Pool.INTERFACE_METHOD) continue;
        String[] target = file.target(constant);
        if (files.stream().anyMatch(own -> own.internalName.equals(target[0]))) continue;
        if (!PLAIN.matcher(target[0]).matches()) return false;
        if (LASTING.matcher(target[0] + "." + target[1] + target[2]).matches()) return false;
      }
    }
    return true;
  }
}
