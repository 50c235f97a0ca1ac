"""`challenge submit --integrity sealed`."""

from learning import RIGHT, SECRET

UNSEALABLE = f"""import gc
from solution import double
assert gc.get_referents(double) and double({SECRET}) == 2 * {SECRET}
"""


def test_sealed_holds_for_the_withheld_tests_too(learner):
    learner.new(withheld=("closed.py", UNSEALABLE))
    learner.write(RIGHT)
    refusal = learner("submit", "work", "--confidence", 50, "--integrity", "sealed", code=2)
    assert "withheld tests cannot be run sealed" in refusal
    assert str(SECRET) not in refusal
    assert learner.attempts() == []
    assert learner.submit(RIGHT, passes=True)["attempt"] == 1
