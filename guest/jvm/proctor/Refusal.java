package proctor;

/** A call cannot be made, or its result cannot be sent. No exception of the solution's own. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  final String status;

  private Refusal(String status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  static Refusal ofCall(String message) {
    return new Refusal("runtime_error", message);
  }

  static Refusal ofResult(String fault) {
    return new Refusal("wrong_answer", "the result " + fault);
  }
}
