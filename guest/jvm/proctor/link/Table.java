package proctor.link;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The objects that have crossed, by number: the tests' are positive and the solution's negative.
 *
 * <p>A mirror is an object that both sides hold a copy of. Each side looks its mirrors over before
 * it sends a frame, and sends those that changed. That is exact until it has cost `PATIENCE`. From
 * then on a mirror is watched only for a while after it last crossed or changed.
 */
final class Table {
  private static final long PATIENCE = 20_000_000;
  private static final int MOST_WATCHED = 4_000_000;
  private static final int WEIGHT_OF_A_MIRROR = 50;
  private static final int YOUNG = 3;
  private static final int OLD = 16;
  private static final int WORK_FOR_A_MIRROR = 200_000;

  static final class Entry {
    final int id;
    Object object;
    /** The other side's words for the object, until it is made. */
    ByteBuffer definition;
    /** The object's methods run in the other process. */
    boolean isStandIn;
    /** The other process may call methods of the object. */
    boolean isLent;
    /** The tests called its constructor themselves. */
    boolean isConstructed;
    /** The other process has named it in a frame. */
    boolean isResult;

    /** Null unless the object is a mirror. */
    Shape shape;
    /** The object itself, or what an unmodifiable one is a view of. */
    Object store;
    /** The items as both sides last knew them. */
    Object[] seen;
    /** Items that have arrived, and are not yet in the store. */
    ByteBuffer update;
    boolean isFilling;
    long touched = -1;

    Entry(int id) {
      this.id = id;
    }

    int weight() {
      if (seen == null) return WEIGHT_OF_A_MIRROR;
      boolean packed = seen.length == 1 && seen[0] instanceof ByteBuffer;
      return WEIGHT_OF_A_MIRROR + (packed ? ((ByteBuffer) seen[0]).capacity() / 16 : seen.length);
    }
  }

  /** Counts the frames that this side has sent. */
  long clock;

  private final int sign;
  private final Map<Integer, Entry> byId = new HashMap<>();
  private final Map<Object, Entry> byObject = new IdentityHashMap<>();
  private final Set<Entry> watched = new LinkedHashSet<>();
  private final Set<Entry> retired = new LinkedHashSet<>();
  private int count;
  private long spent;

  Table(int sign) {
    this.sign = sign;
  }

  Entry of(Object object) {
    return byObject.get(object);
  }

  Entry numbered(int id) {
    Entry entry = byId.get(id);
    if (entry == null) throw new Broken("no object has the number " + id);
    return entry;
  }

  Entry add(Object object) {
    Entry entry = new Entry(sign * ++count);
    byId.put(entry.id, entry);
    bind(entry, object);
    return entry;
  }

  /** For a number that the other side gave out. */
  Entry expect(int id) {
    if (Integer.signum(id) != -sign || byId.containsKey(id)) throw new Broken("a number is taken");
    Entry entry = new Entry(id);
    byId.put(id, entry);
    return entry;
  }

  void bind(Entry entry, Object object) {
    entry.object = object;
    byObject.putIfAbsent(object, entry);
  }

  void forget(Entry entry) {
    byId.remove(entry.id);
    byObject.remove(entry.object);
    watched.remove(entry);
  }

  void touch(Entry mirror) {
    mirror.touched = clock;
    if (watched.add(mirror)) retired.remove(mirror);
  }

  /** The mirrors to look over before the next frame. */
  List<Entry> due() {
    long total = 0;
    for (Entry mirror : watched) total += mirror.weight();
    spent += total;
    List<Entry> due = new ArrayList<>(watched.size());
    for (Entry mirror : watched.toArray(new Entry[0])) {
      long age = clock - mirror.touched;
      boolean stale = age > OLD || age * mirror.weight() > WORK_FOR_A_MIRROR;
      if (age > YOUNG && stale && (spent > PATIENCE || total > MOST_WATCHED)) {
        watched.remove(mirror);
        if (sign > 0) retired.add(mirror);
      } else {
        due.add(mirror);
      }
    }
    return due;
  }

  /** Forgets the mirrors that are no longer watched, and gives them. */
  List<Entry> forgetRetired() {
    List<Entry> gone = new ArrayList<>(retired);
    retired.clear();
    for (Entry mirror : gone) forget(mirror);
    return gone;
  }

  /** At the start of a test, where the mirrors of earlier ones have had their time. */
  void renewPatience() {
    if (spent > PATIENCE) due();
    spent = 0;
  }
}
