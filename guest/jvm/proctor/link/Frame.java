package proctor.link;

import java.nio.ByteBuffer;

/** One message of the link. See "The JVM's link" in docs/jvm.md. */
final class Frame {
  // Answers.
  static final int RETURNED = 0;
  static final int THREW = 1;
  static final int REFUSED = 2;
  // Requests.
  static final int CALL = 3;
  static final int CONSTRUCT = 4;
  static final int READ = 5;
  static final int WRITE = 6;
  static final int EQUALS = 7;
  static final int TAKE = 8;
  static final int PRINT = 9;
  static final int INPUT = 10;
  /** The last frame of a solution whose heap is full. */
  static final int EXHAUSTED = 11;

  /** Flags of the tests: which standard streams they have replaced. */
  static final int OUT = 1;
  static final int ERR = 2;
  static final int IN = 4;
  /** A flag of the solution: a collection that it sent claims to equal anything. */
  static final int AGREEABLE = 8;

  static final int MOST_BYTES = 128 << 20;

  final int kind;
  final int strand;
  final int flags;
  final ByteBuffer body;

  Frame(byte[] bytes) {
    if (bytes.length < 6) throw new Broken("a frame is too short");
    body = ByteBuffer.wrap(bytes);
    kind = body.get();
    strand = body.getInt();
    flags = body.get();
    if (kind < 0 || kind > EXHAUSTED) throw new Broken("a frame is of no known kind");
  }

  boolean isAnswer() {
    return kind <= REFUSED;
  }

  /** Takes a count, and that many bytes. */
  static ByteBuffer block(ByteBuffer in) {
    int size = count(in);
    ByteBuffer block = in.slice();
    block.limit(size);
    in.position(in.position() + size);
    return block;
  }

  /** Takes a count of things that are each at least a byte long. */
  static int count(ByteBuffer in) {
    int count = in.getInt();
    if (count < 0 || count > in.remaining()) throw new Broken("a count is larger than its frame");
    return count;
  }
}
