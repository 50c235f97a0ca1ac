package proctor.link;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads frames. What they define and change is noted in the order of their arrival, which runs no
 * code. Objects are made and filled afterwards, since hashing one may call the other process.
 */
final class Inbound {
  private final Side side;
  private final Table table;
  private final ArrayDeque<Table.Entry> updated = new ArrayDeque<>();
  private int depth;

  Inbound(Side side) {
    this.side = side;
    table = side.table;
  }

  void note(Frame frame) {
    for (ByteBuffer in = Frame.block(frame.body); in.hasRemaining();) {
      table.expect(in.getInt()).definition = Frame.block(in);
    }
    for (ByteBuffer in = Frame.block(frame.body); in.hasRemaining();) {
      Table.Entry mirror = table.numbered(in.getInt());
      mirror.update = Frame.block(in);
      updated.add(mirror);
    }
    for (ByteBuffer in = Frame.block(frame.body); in.hasRemaining();) {
      if (side.sign > 0) throw new Broken("only the tests forget");
      table.forget(table.numbered(in.getInt()));
    }
  }

  /** Fills the mirrors, parts before wholes, and adds them to `changed`. */
  void settle(List<Table.Entry> changed) throws ReflectiveOperationException {
    List<Table.Entry> later = new ArrayList<>();
    while (!updated.isEmpty()) {
      Table.Entry mirror = made(updated.removeLast());
      if (mirror.shape == null) throw new Broken("an update is of no mirror");
      changed.add(mirror);
      if (mirror.shape.looksAtItems(mirror.store)) {
        later.add(mirror);
      } else {
        fill(mirror);
      }
    }
    for (Table.Entry mirror : later) fill(mirror);
  }

  Object[] values(Frame frame) throws ReflectiveOperationException {
    List<Object> values = new ArrayList<>();
    while (frame.body.hasRemaining()) values.add(read(frame.body));
    return values.toArray();
  }

  private void fill(Table.Entry mirror) throws ReflectiveOperationException {
    if (mirror.update == null) return;
    ByteBuffer update = mirror.update;
    mirror.update = null;
    mirror.isFilling = true;
    try {
      Object[] items = readAll(update);
      try {
        mirror.shape.fill(mirror.store, items);
      } catch (UnsupportedOperationException unmodifiable) {
        // The other side changed what it holds behind an unmodifiable view; this one has no such.
      }
      mirror.seen = mirror.shape.items(mirror.store);
      table.touch(mirror);
    } finally {
      mirror.isFilling = false;
    }
  }

  private Object[] readAll(ByteBuffer in) throws ReflectiveOperationException {
    if (depth > 2 * Outbound.DEEPEST) throw new Broken("a value is too deep");
    depth++;
    try {
      Object[] items = new Object[Frame.count(in)];
      for (int i = 0; i < items.length; i++) items[i] = read(in);
      return items;
    } finally {
      depth--;
    }
  }

  private Object read(ByteBuffer in) throws ReflectiveOperationException {
    int tag = in.get();
    if (tag == '#') {
      Table.Entry entry = made(table.numbered(in.getInt()));
      entry.isResult = true;
      if (entry.shape != null) table.touch(entry);
      return entry.object;
    }
    if (tag != 'v') return Scalars.read(tag, in);
    Object[] parts = readAll(in);
    // A record's constructor may look into what it is given.
    for (Object part : parts) complete(part);
    return side.definitions.fromParts(parts);
  }

  private void complete(Object part) throws ReflectiveOperationException {
    Table.Entry entry = part == null ? null : table.of(part);
    if (entry == null || entry.shape == null || entry.update == null) return;
    fill(entry);
    for (Object item : entry.seen) complete(item);
  }

  private Table.Entry made(Table.Entry entry) throws ReflectiveOperationException {
    if (entry.object != null) return entry;
    ByteBuffer definition = entry.definition;
    if (definition == null) throw new Broken("an object is defined by itself");
    entry.definition = null;
    table.bind(entry, side.definitions.create(entry, readAll(definition)));
    return entry;
  }
}
