package proctor.compiler;

import java.util.List;

/** Turns sources into class files. It runs none of their code, and remembers none of them. */
interface Compiler {
  /** The compiler's complaints about the sources. */
  final class Rejected extends Exception {
    private static final long serialVersionUID = 1;

    Rejected(String message) {
      super(message);
    }
  }

  List<byte[]> compile(List<Source> sources) throws Exception;
}
