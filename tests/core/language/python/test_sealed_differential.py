"""Random programs do the same against a stand-in as against the solution itself.

A program is a series of steps on a few variables. Plain Python records what each step gave and what
all variables then held. The sealed run must record the same.
"""

import random
import subprocess
import sys

import pytest
from python_samples import problems

SOLUTION = """
import collections, dataclasses, enum, functools
kept = []
class Refused(ValueError):
    def __init__(self, thing):
        super().__init__("refused", thing)
        self.thing = thing
class Mood(enum.Enum):
    CALM = 1
    WILD = 2
Pair = collections.namedtuple("Pair", "left right")
@functools.total_ordering
@dataclasses.dataclass(frozen=True)
class Coin:
    worth: int
    def __add__(self, other): return Coin(self.worth + int(other))
    def __rsub__(self, other): return Coin(int(other) - self.worth)
    def __int__(self): return self.worth
    def __lt__(self, other): return self.worth < int(other)
class Bag:
    def __init__(self, *things): self.things = list(things)
    def __iter__(self): yield from self.things
    def __len__(self): return len(self.things)
    def __getitem__(self, index): return self.things[index]
    def __repr__(self): return f"Bag of {len(self)}"
    def append(self, thing): self.things.append(thing)
    def pop(self): return self.things.pop()
class Pile(list):
    def top(self): return self[-1]
def same(thing): return thing
def wrap(a, b): return [a, (b, {"a": a})]
def keep(thing): kept.append(thing)
def recall(): return kept.pop(0)
def spoil(thing):
    for other in kept:
        if isinstance(other, list): other.append(thing)
        if isinstance(other, dict): other["spoilt"] = thing
def put(box, thing): box.append(thing)
def take(box): return box.pop()
def flip(box): box.reverse()
def store(box, key, thing): box[key] = thing
def refuse(thing): raise Refused(thing)
def both(function, a, b): return function(a), function(b)
def unique(things): return {thing: None for thing in things}
def is_same(a, b): return a is b
def link(node, thing):
    if hasattr(node, "next"): node.next = thing
def follow(node): return node.next
def prepend(node, thing): return type(node)(thing, node)
def cut(node): del node.next
"""

PRELUDE = """
import collections, dataclasses, enum, fractions
from solution import *
class Node:
    def __init__(self, value, next=None): self.value, self.next = value, next
@dataclasses.dataclass(frozen=True)
class Key:
    number: int
class Side(enum.Enum):
    LEFT = 1
def shape(thing, seen):
    "Its whole structure, with which of its changeable parts are the same object."
    name = type(thing).__name__
    if isinstance(thing, (list, dict, set, bytearray, collections.deque, Bag, Node)):
        for index, other in enumerate(seen):
            if other is thing: return index
        seen.append(thing)
    if isinstance(thing, Node): return name, shape(list(vars(thing).items()), seen)
    if isinstance(thing, set): return name, sorted(map(repr, thing))
    if isinstance(thing, dict): return name, [shape(item, seen) for item in thing.items()]
    if isinstance(thing, (list, tuple, collections.deque, Bag)):
        return name, [shape(item, seen) for item in thing]
    return repr(thing)
def record(step):
    try:
        return step()
    except Refused as error:
        return error.args, error.thing
    except Exception as error:
        return type(error).__name__
"""

ATOMS = [
    *("None True 0 -1 2**70 1.0 -0.0 '' 'é' b'b' Mood.CALM Mood(2) Coin(1) Coin(2)".split()),
    *("[] {} set() [3,1,2] [0]*9 bytearray(2) Bag() Pile([1]) fractions.Fraction(1,3)".split()),
    *("collections.deque() collections.OrderedDict(z=1) collections.Counter('aab')".split()),
    *("Node(1) Node([],Node(2)) Node(0) Key(1) Side.LEFT".split()),
]
STEPS = (
    """
same(X); wrap(X, X); keep(V); keep(V); recall(); spoil(X); put(V, X); put(V, X); take(V); flip(V)
store(V, 0, X); store(V, 'a', X); store(V, Coin(1), X); refuse(X); unique([X, X]); Bag(X, X)
Pile([X]); Pair(X, X); [X, X]; (X,); {'a': X}; V.append(X); V.append(X); V.pop(); V.add(Coin(2))
V.things; V.things.append(X); V.top(); V.left; V.worth; V.name; V[0]; V[-1:]; len(V); bool(V)
both(lambda x: V.append(x), X, X); both(same, X, X); both(refuse, X, X); both(Bag, X, X)
both(lambda x: put(V, x), X, X); is_same(*[[V]] * 2); is_same([V], [V]); V.clear()
Coin(3) + 2; 5 - Coin(1); Coin(1) + Coin(2) == Coin(3); sorted([Coin(2), Coin(1)]); Coin(1) >= 2
V == Coin(1); V != Mood.CALM; isinstance(V, (Bag, Pair)); Coin(2) in [X, X]
link(Node(0), X); prepend(Node(X), X); follow(V); V.next; V.value; store(V, Key(2), X)
link(V, X); cut(Node(X))
""".replace("\n", "; ")
    .strip("; ")
    .split("; ")
)
VARIABLES = 5


def make_step(dice):
    def fill(letter):
        if letter == "X" and dice.random() < 0.5:
            return dice.choice(ATOMS)
        return f"v[{dice.randrange(VARIABLES)}]" if letter in "XV" else letter

    return "".join(map(fill, dice.choice(STEPS)))


def make_program(seed):
    dice = random.Random(seed)
    lines = [PRELUDE]
    for _ in range(12):
        lines.append(f"v = [{', '.join(dice.choices(ATOMS[14:], k=VARIABLES))}]")
        for _ in range(25):
            step = make_step(dice)
            target = f"v[{dice.randrange(VARIABLES)}] = " if dice.random() < 0.3 else ""
            lines.append(f"got = {target}record(lambda: {step})")
            # Not after every step, since looking at a value is traffic that could hide a fault.
            shown = "[got, v]" if dice.random() < 0.4 else "type(got).__name__"
            lines.append(f"print({step!r}, hash(str(shape({shown}, []))))")
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(12))
def test_a_random_program_records_the_same_sealed(proctor, seed):
    verdict = proctor.tests(
        SOLUTION, make_program(seed), "--python", sys.executable, "--timeout", "60"
    )
    assert (verdict["status"], verdict["integrity"]) == ("passed", "sealed"), problems(verdict)
    plain = subprocess.run(
        [sys.executable, "-B", "test_solution.py"],
        cwd=proctor.folder,
        env={"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert verdict["stdout"].splitlines() == plain.stdout.splitlines()
