import java.util.*;

class Node {
  int value;
  Node next;

  Node(int value, Node next) {
    this.value = value;
    this.next = next;
  }

  @Override
  public String toString() {
    return value + (next == null ? "" : ">" + next);
  }
}

record Span(int from, List<Integer> marks) {
  Span {
    marks = List.copyOf(marks);
  }
}

enum Side { LEFT, RIGHT }

class Rejected extends Exception {
  final int code;

  Rejected(String message, int code) {
    super(message);
    this.code = code;
  }
}

abstract class Named {
  String name = "nobody";

  String greeting() {
    return title() + " " + name;
  }

  abstract String title();
}
