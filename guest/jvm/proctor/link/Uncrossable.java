package proctor.link;

/** A value cannot be carried to the other process. No test may take this for the solution's own. */
final class Uncrossable extends RuntimeException {
  private static final long serialVersionUID = 1;

  Uncrossable(String message) {
    super(message);
  }
}
