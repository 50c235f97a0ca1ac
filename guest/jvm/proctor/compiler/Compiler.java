package proctor.compiler;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns sources into class files. It runs none of their code, and remembers none of them. */
interface Compiler {
  /** The compiler's complaints about the sources. */
  final class Rejected extends Exception {
    private static final long serialVersionUID = 1;

    Rejected(String message) {
      super(message);
    }
  }

  /** `visible` is on the class path, before the libraries; it and the result are files by path. */
  Map<String, byte[]> compile(List<Source> sources, Map<String, byte[]> visible) throws Exception;

  /** Those of the qualified names that the libraries have, for an import. */
  Set<String> importable(Set<String> names) throws Exception;

  /** The complaints about sources that cannot be parsed, given those of `compile`; or null. */
  String syntaxErrors(List<Source> sources, Rejected rejected) throws Exception;
}
