"""Language tracks, and the formats that come in several languages."""

import json

import pytest
from batches import evaluate
from conftest import require_language

TESTS = """\
import unittest
from given import LIMIT
from test_helpers import FOUR
from triple import triple

class TripleTest(unittest.TestCase):
    def test_four(self):
        self.assertEqual(triple(FOUR), LIMIT)
"""


def exercise(folder, starter="def triple(n): pass\n", more=""):
    files = {
        "solution": ["triple.py"],
        "test": ["triple_test.py", "test_helpers.py"],
        "example": [".meta/example.py"],
        "editor": ["given.py"],
    }
    contents = {
        ".meta/config.json": json.dumps({"files": files}) + more,
        ".meta/example.py": "def triple(n): return 3 * n\n",
        ".docs/instructions.md": "Triple it.",
        "triple.py": starter,
        "triple_test.py": TESTS,
        "test_helpers.py": "FOUR = 4\n",
        "given.py": "LIMIT = 12\n",
    }
    return {f"{folder}/{name}": text for name, text in contents.items()}


def test_a_track_goes_by_slug_and_a_folder_of_tracks_by_language_too(proctor):
    proctor.write(exercise("tracks/python/exercises/practice/triple", more=" and a stray word"))
    for path, task in [
        ("tracks", "python/triple"),
        ("tracks/python", "triple"),
        ("tracks/python/exercises/practice/triple", "triple"),
    ]:
        summary, [result] = evaluate(proctor, path, None, "--timeout", 30)
        assert (result["task_id"], result["status"]) == (task, "passed")
        assert summary["format"] == "exercism-track"


def test_a_sample_replaces_the_solution_but_no_trusted_file(proctor):
    proctor.write(exercise("track/exercises/practice/triple"))
    wrong = "def triple(n): return 0\n"
    samples = [
        {"completion": "```python\ndef triple(n): return n * 3\n```"},
        {"files": {"triple.py": "from own import triple", "own.py": "triple = lambda n: 3 * n"}},
        {"solution": wrong},
        {"files": {"triple.py": wrong, "given.py": "LIMIT = 0", "triple_test.py": ""}},
        {"solution": "from test_helpers import FOUR\ndef triple(n): return 3 * FOUR"},
    ]
    samples = [{"task_id": "triple", **sample} for sample in samples]
    _, results = evaluate(proctor, "track", samples, "--timeout", 30)
    assert [r["passed"] for r in results] == [True, True, False, False, False]


def test_audit_finds_starter_code_that_passes_and_an_exercise_that_is_broken(proctor):
    proctor.write(exercise("track/done", starter="def triple(n): return n + n + n\n"))
    proctor.write({"track/broken/.meta/config.json": "{}"})
    done = proctor("audit", "--problems", "track", "--json", "--timeout", 30)
    findings = {(f["task_id"], f["kind"]): f["detail"] for f in json.loads(done.stdout)["findings"]}
    assert findings.keys() == {("broken", "reference_fails"), ("done", "trivial_passes")}
    assert findings["done", "trivial_passes"] == "the starter code passes"


MULTIPL_E = {
    "js": {
        "prompt": "// Thrice.\nfunction triple(n){\n",
        "tests": "const assert = require('node:assert');\nassert.deepEqual(triple(4), 12);",
    },
    "java": {
        "prompt": "import java.util.*;\nclass Problem {\n    public static long triple(long n) {\n",
        "tests": "    }\n    public static void main(String[] args) {\n"
        "    assert(triple((4l)) == (12l));\n    }\n\n}\n",
    },
}


@pytest.mark.parametrize(
    "tag, language, right, whole",
    [
        ("js", "javascript", "  return 3 * n;\n}", "const triple = (n) => 3 * n;"),
        (
            "java",
            "java",
            "  return 3 * n;",
            "static long triple(long n) { return List.of(3 * n).get(0); }",
        ),
    ],
)
def test_multipl_e_takes_a_body_or_a_function_and_seals_it(proctor, tag, language, right, whole):
    require_language(language)
    row = {"name": "HumanEval_0_triple", "language": tag, "stop_tokens": [], **MULTIPL_E[tag]}
    texts = [right, f"```{language}\n{whole}\n```", right.replace("3", "2")]
    samples = [{"task_id": row["name"], "completion": text} for text in texts]
    summary, results = evaluate(proctor, [row], samples, "--timeout", 60, "--jobs", 1)
    assert [r["status"] for r in results] == ["passed", "passed", "wrong_answer"]
    assert summary["sealed"] == 3
