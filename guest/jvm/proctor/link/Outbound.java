package proctor.link;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import proctor.bytecode.Output;

/** Writes one frame: its values, what they need defined, and the mirrors that have changed. */
final class Outbound {
  static final int DEEPEST = 1000;

  private final Side side;
  private final Table table;
  private final Output definitions = new Output();
  private final Output updates = new Output();
  private final ArrayDeque<Table.Entry> crossing = new ArrayDeque<>();
  private final Output values = new Output();
  private final List<Table.Entry> defined = new ArrayList<>();
  private int depth;
  int flags;

  Outbound(Side side) {
    this.side = side;
    table = side.table;
    table.clock++;
  }

  /** `declared` is the type that the receiver will cast the value to. */
  void add(Object value, Class<?> declared) throws ReflectiveOperationException {
    write(values, value, declared);
  }

  /** Has the mirror looked over, however long ago it crossed. */
  void revisit(Table.Entry mirror) {
    if (mirror.touched == table.clock) return;
    table.touch(mirror);
    crossing.add(mirror);
  }

  Output finish(int kind, int strand, List<Table.Entry> forgotten)
      throws ReflectiveOperationException {
    sendCrossing();
    for (Table.Entry mirror : table.due()) {
      if (mirror.touched != table.clock) sendIfChanged(mirror, false);
    }
    sendCrossing();
    Output numbers = new Output();
    for (Table.Entry mirror : forgotten) numbers.u4(mirror.id);
    int size = 18 + definitions.size() + updates.size() + numbers.size() + values.size();
    if (size > Frame.MOST_BYTES) throw new Uncrossable("a value is larger than 128 MiB");
    Output frame = new Output().u4(size).u1(kind).u4(strand).u1(flags);
    return frame.block(definitions).block(updates).block(numbers).bytes(values);
  }

  void sent() {
    defined.clear();
  }

  /** Unless the frame was sent, takes back the numbers that it would have defined. */
  void undo() {
    for (Table.Entry entry : defined) table.forget(entry);
  }

  private void sendCrossing() throws ReflectiveOperationException {
    while (!crossing.isEmpty()) sendIfChanged(crossing.remove(), true);
  }

  private void sendIfChanged(Table.Entry mirror, boolean withParts)
      throws ReflectiveOperationException {
    if (mirror.isFilling || mirror.update != null) return;
    Object[] items;
    try {
      items = mirror.shape.items(mirror.store);
    } catch (ConcurrentModificationException busy) {
      if (mirror.seen == null) throw busy;
      return;
    }
    boolean changed = mirror.seen == null || mirror.seen.length != items.length;
    for (int i = 0; i < items.length && !changed; i++) {
      changed = !Shape.isSame(items[i], mirror.seen[i]) || withParts && isForgotten(items[i]);
    }
    if (!changed) return;
    mirror.seen = items;
    // A large mirror that keeps changing, as one that a comparator sorts does, still grows old.
    if (mirror.weight() < 1000) table.touch(mirror);
    Output content = new Output();
    writeAll(content, items);
    updates.u4(mirror.id).block(content);
    if (updates.size() > Frame.MOST_BYTES) throw new Uncrossable("a value is larger than 128 MiB");
  }

  /** Revisits a part that is a mirror, and tells whether it is one that must cross afresh. */
  private boolean isForgotten(Object item) {
    if (item == null || Scalars.isPlain(item)) return false;
    Table.Entry entry = table.of(item);
    if (entry == null) return side.definitions.shapeOf(item, Object.class) != null;
    if (entry.shape != null) revisit(entry);
    return false;
  }

  private void writeAll(Output out, Object[] items) throws ReflectiveOperationException {
    if (++depth > DEEPEST) throw new Uncrossable("a value is more than " + DEEPEST + " deep");
    out.u4(items.length);
    for (int i = 0; i < items.length; i++) write(out, items[i], Object.class);
    depth--;
  }

  private void write(Output out, Object value, Class<?> declared)
      throws ReflectiveOperationException {
    if (Scalars.write(out, value)) return;
    Table.Entry entry = table.of(value);
    if (entry == null) {
      Object[] parts = side.definitions.immutable(value);
      if (parts != null) {
        writeAll(out.u1('v'), parts);
        return;
      }
      entry = define(value, declared);
    }
    if (entry.shape != null) revisit(entry);
    out.u1('#').u4(entry.id);
  }

  private Table.Entry define(Object value, Class<?> declared) throws ReflectiveOperationException {
    Shape shape = side.definitions.shapeOf(value, declared);
    Object[] parts = side.definitions.describe(value, shape);
    if (shape != null && side.isAgreeable(value)) flags |= Frame.AGREEABLE;
    Table.Entry entry = table.add(value);
    defined.add(entry);
    entry.shape = shape;
    entry.store = value;
    entry.isLent = shape == null;
    Output definition = new Output();
    writeAll(definition, parts);
    definitions.u4(entry.id).block(definition);
    return entry;
  }
}
