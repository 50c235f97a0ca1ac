// Prints what it sees, which must be the same sealed as in one process.

fun see(step: () -> Any?) = println(runCatching(step))

fun `a name with spaces`() = listOf(1, 2).keep(2::equals)

fun main() {
    see { `a name with spaces`() }
    see { Point(1) + Point(2, listOf("a")).copy(x = 5) }
    see { val (x, tags) = Point(1); listOf(x, tags, Point(1) == Point(1), Point(1) == Point(2), Point(1) in setOf(Point(1))) }
    see { listOf(Meters(1.5).doubled(), Meters(1.0) == Meters(1.0)) }
    see { Color.entries.map { it.code } + Color.valueOf("RED") + (when (Color.GREEN) { Color.RED -> 0; Color.GREEN -> 1 }) }
    see { listOf(depth(Fork(Leaf, Fork(Leaf, Leaf))), Fork(Leaf, Leaf) == Fork(Leaf, Leaf), Leaf) }
    see { val names = Registry.names; Registry.add("a"); names }
    see { Account.open().apply { balance += 5; owner = "me" }.run { "$balance $owner" } }
    see { counter = LIMIT; hidden() + counter + doubleLimit }
    see { var n = 0; twice { ++n } }
    see { listOf(1, 2, 3).keep { it > 1 } + "word".initial }
    see { join(1, null, 'c') + join("a", "b", glue = "+") }
    see { split(2) to (split(2) == Triple(2 to "a", 1..2, 2u)) }
    see { naturals().map { it * 2 }.take(3).toList() + squares().toList() }
    see { val items = mutableListOf(0); val counts = mutableMapOf<String, Int>(); grow(items, counts); items to counts }
    see { try { withdraw(4) } catch (error: Overdrawn) { error.by to error.message } }
    see { parse("1") to parse("x") }
    see { notify { it.length } + multiplier(3)(4) }
    see { object : Greeter() { override fun name() = "my " + super.name() }.greet() }
    see { queue().apply { addFirst(0) } to built() }
    see { pattern().matches("aa") }
    see { unfinished() }
    println("done")
}
