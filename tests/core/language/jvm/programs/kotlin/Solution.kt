const val LIMIT = 3
var counter = 0
val String.initial get() = first()

data class Point(val x: Int, val tags: List<String> = emptyList()) {
    operator fun plus(other: Point) = Point(x + other.x, tags + other.tags)
}

@JvmInline value class Meters(val amount: Double) { fun doubled() = Meters(2 * amount) }

enum class Color(val code: Int) { RED(1), GREEN(2) }

sealed interface Tree
data object Leaf : Tree
data class Fork(val left: Tree, val right: Tree) : Tree

object Registry { val names = mutableListOf<String>(); fun add(name: String) = names.add(name) }

class Account private constructor(var balance: Int) {
    @JvmField var owner = "nobody"
    companion object { fun open(balance: Int = 10) = Account(balance) }
}

class Overdrawn(val by: Int) : IllegalStateException("by $by")

fun interface Listener { fun heard(word: String): Int }

open class Greeter { open fun name() = "world"; fun greet() = "hello ${name()}" }

internal fun hidden() = ++counter
inline fun <T> twice(step: () -> T) = listOf(step(), step())
inline val doubleLimit get() = 2 * LIMIT
fun <T> List<T>.keep(test: (T) -> Boolean) = filter(test)
fun join(vararg parts: Any?, glue: String = "-") = parts.joinToString(glue)
fun split(n: Int) = Triple(n to "a", 1..n, n.toUInt())
fun naturals() = generateSequence(1) { it + 1 }
fun squares() = sequence { for (n in 1..3) yield(n * n) }
fun grow(items: MutableList<Int>, counts: MutableMap<String, Int>) { items += 1; counts["n"] = items.size }
fun withdraw(amount: Int): Nothing = throw Overdrawn(amount)
fun parse(text: String) = runCatching { text.toInt() }
fun notify(listener: Listener) = listener.heard("hi")
fun multiplier(by: Int): (Int) -> Int = { it * by }
fun queue() = ArrayDeque(listOf(1, 2))
fun built() = buildMap { put(1, buildList { add(2) }) }
fun pattern() = Regex("a+")
fun depth(tree: Tree): Int = if (tree is Fork) 1 + maxOf(depth(tree.left), depth(tree.right)) else 0
fun unfinished(): Int = TODO()
