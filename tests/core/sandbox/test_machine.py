"""Load, pauses, kills and the host's own limits never become a verdict.

Each test stops or kills only processes below the proctor that it started.
"""

import contextlib
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from conftest import PROGRAM, require_language, require_tier
from waiting import children, eventually

ORDINARY_USER = 61235
# Names its process, so that a test can find it.
NAMED = "import ctypes, time\nctypes.CDLL(None).prctl(15, b'victim')\n"


class Pipe:
    """A `proctor pipe` that judges programs which are to print nothing."""

    def __init__(self, *flags, program=(PROGRAM,), **options):
        command = [*program, "pipe", *map(str, flags)]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **options
        )
        self.asked = 0

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.__exit__(*error)

    def ask(self, sources, **fields):
        if "tests" not in fields:
            fields["io"] = {"inputs": [""], "outputs": [""]}
        batch = {"requests": [{"solution": source} for source in sources], **fields}
        self.asked = len(sources)
        message = {"ids": list(range(self.asked)), "batch": batch}
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def answers(self):
        lines = [json.loads(self.process.stdout.readline()) for _ in range(self.asked)]
        return [line["answer"] for line in sorted(lines, key=lambda line: line["id"])]

    def statuses(self):
        return [answer["status"] for answer in self.answers()]

    def tree(self):
        found = [self.process.pid]
        for pid in found:
            with contextlib.suppress(OSError):
                found += children(pid)
        return found

    def victim(self, other_than=None, name="victim"):
        def find():
            for pid in self.tree():
                with contextlib.suppress(OSError):
                    if pid != other_than and Path(f"/proc/{pid}/comm").read_text() == name + "\n":
                        return pid

        return eventually(find)


def on_one_processor():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


@pytest.mark.parametrize("work", ["time.sleep(0.5)", "while time.process_time() < 0.3: pass"])
def test_a_pause_of_the_whole_tree_is_not_charged(work):
    with Pipe("--timeout", 1) as pipe:
        pipe.ask([NAMED + work])
        pipe.victim()
        tree = pipe.tree()
        try:
            for pid in tree:
                os.kill(pid, signal.SIGSTOP)
            time.sleep(1.5)
        finally:
            for pid in tree:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGCONT)
        assert pipe.statuses() == ["passed"]


def test_a_pause_of_the_job_alone_costs_little():
    with Pipe("--timeout", 1) as pipe:
        pipe.ask([NAMED + "time.sleep(0.5)"])
        os.kill(victim := pipe.victim(), signal.SIGSTOP)
        time.sleep(1.5)
        os.kill(victim, signal.SIGCONT)
        assert pipe.statuses() == ["passed"]


def test_node_runs_again_after_a_sigterm_from_outside():
    require_language("javascript")
    with Pipe() as pipe:
        pipe.ask(["process.title = 'victim'; setTimeout(() => {}, 1000)"], language="javascript")
        os.kill(pipe.victim(), signal.SIGTERM)
        assert pipe.statuses() == ["passed"]


def test_packages_of_other_samples_cost_a_sample_nothing():
    pytest.importorskip("pandas")
    fills = "import iniconfig\nheld = b'x' * (480 << 20)"
    sets = "import os\nos.environ['OMP_NUM_THREADS'] = '2'\nimport pandas, sys\n"
    fresh = "import sys\nassert 'pandas' not in sys.modules\n"
    with Pipe("--jobs", 1, "--timeout", 60, "--python", sys.executable) as pipe:
        pipe.ask(["import pandas, iniconfig", fills, fresh + sets])
        assert pipe.statuses() == ["passed"] * 3


def test_many_sealed_jobs_on_one_processor_all_pass():
    solution = "def work(n):\n    return sum(range(n))"
    tests = "from solution import work\nfor n in range(200): assert work(20000) > n"
    with Pipe("--jobs", 12, "--timeout", 0.6, preexec_fn=on_one_processor) as pipe:
        pipe.ask([solution] * 12, tests=tests)
        assert pipe.statuses() == ["passed"] * 12


@pytest.mark.parametrize("isolation", ["namespaces", "landlock", "none"])
def test_a_job_that_is_killed_from_outside_runs_again(isolation):
    require_tier(isolation)
    with Pipe("--isolation", isolation) as pipe:
        pipe.ask([NAMED + "time.sleep(1)"])
        os.kill(pipe.victim(), signal.SIGKILL)
        assert pipe.statuses() == ["passed"]


def test_a_job_that_has_ended_its_own_child_runs_again_too(tier):
    ends_child = "import os, time\nos.kill(os.fork() or time.sleep(60), 9)\n"
    with Pipe("--isolation", tier) as pipe:
        pipe.ask([ends_child + NAMED + "time.sleep(1)"])
        os.kill(pipe.victim(), signal.SIGKILL)
        assert pipe.statuses() == ["passed"]


def test_a_compiler_whose_child_is_killed_runs_again():
    require_language("go")
    functions = "".join(f"func F{n}(x int) int {{ return x*{n} + 1 }}\n" for n in range(9000))
    with Pipe() as pipe:
        pipe.ask(["package main\nfunc main() {}"], language="go")  # Fills the cache.
        assert pipe.statuses() == ["passed"]
    with Pipe() as pipe:
        pipe.ask([f"package main\n{functions}func main() {{}}"], language="go")
        os.kill(pipe.victim(name="compile"), signal.SIGKILL)
        assert pipe.statuses() == ["passed"]


def test_a_killed_keeper_leaves_no_shared_folder(tmp_path):
    require_tier("namespaces")
    with Pipe(env=os.environ | {"TMPDIR": str(tmp_path)}) as pipe:
        pipe.ask([NAMED + "time.sleep(1)"], tests="import solution\nassert solution.time")
        pipe.victim()
        for keeper in children(pipe.process.pid):
            os.kill(keeper, signal.SIGKILL)
        assert pipe.statuses() == ["passed"]
    assert not list(tmp_path.iterdir())


def test_a_second_kill_is_a_judge_error(tier):
    with Pipe("--isolation", tier, "--timeout", 60) as pipe:
        pipe.ask([NAMED + "time.sleep(60)"], tests="import solution\nassert solution.time")
        first = pipe.victim()
        os.kill(first, signal.SIGKILL)
        os.kill(pipe.victim(other_than=first), signal.SIGTERM)
        [answer] = pipe.answers()
        assert answer["status"] == "judge_error" and "from outside" in answer["message"]


SUICIDES = [
    "os.kill(os.getpid(), 9)",
    "os.kill(0, 15)",
    "signal.raise_signal(9)",
    "os.fork() or os.kill(os.getppid(), 9)",
    "resource.setrlimit(resource.RLIMIT_CPU, (0, 0))\nwhile True: pass",
    """libc, timer = ctypes.CDLL("librt.so.1"), ctypes.c_void_p()
libc.timer_create(1, struct.pack("Qii48x", 0, 9, 0), ctypes.byref(timer))
libc.timer_settime(timer, 0, struct.pack("4q", 0, 0, 0, 1), None)""",
]


@pytest.mark.parametrize("isolation", ["namespaces", "landlock", "none"])
def test_a_solution_that_kills_itself_earns_no_error(isolation):
    require_tier(isolation)
    start = "import ctypes, os, resource, signal, struct, time\n"
    with Pipe("--isolation", isolation, "--jobs", 1) as pipe:
        pipe.ask([f"{start}{way}\ntime.sleep(9)" for way in SUICIDES])
        assert pipe.statuses() == ["runtime_error"] * len(SUICIDES)


DEADLOCKS = [
    "threading.Event().wait()",
    "threading.Thread(target=queue.Queue().get).start()\nqueue.Queue().get()",
    "os.read(os.pipe()[0], 1)",
    "signal.pause()",
    "import asyncio\nasyncio.new_event_loop().run_forever()",
]
WOKEN = [
    "threading.Event().wait(0.5)",
    "done = threading.Event()\nthreading.Timer(0.5, done.set).start()\ndone.wait()",
    "signal.signal(14, lambda *_: None)\nsignal.setitimer(0, 0.5)\nsignal.pause()",
    "os.fork() or (signal.setitimer(0, 0.5), signal.pause())\nos.wait()",
]
WAITING = "import os, queue, signal, threading, time\n"


def test_a_job_that_nothing_can_wake_ends_at_once(tier):
    with Pipe("--isolation", tier, "--jobs", 3, "--timeout", 100) as pipe:
        pipe.ask([WAITING + source for source in DEADLOCKS + WOKEN])
        answers = pipe.answers()
        for answer in answers[: len(DEADLOCKS)]:
            assert answer["status"] == "time_limit" and "for ever" in json.dumps(answer)
        assert {answer["status"] for answer in answers[len(DEADLOCKS) :]} == {"passed"}

        tests = "import time\nfrom solution import f\ntime.sleep(0.4)\nassert f() != time"
        waits = ["threading.Event().wait()", "time.sleep(0.4)"]
        pipe.ask([f"{WAITING}def f(): {wait}" for wait in waits], tests=tests)
        stuck, slow = pipe.answers()
        assert "for ever" in json.dumps(stuck)
        assert (slow["status"], slow["integrity"]) == ("passed", "sealed")


THREADS = """import threading, time
for _ in range({}): threading.Thread(target=time.sleep, args=(0.2,)).start()"""
GREEDY = "import os, time\nfor _ in range(200): os.fork() or (time.sleep(30), os._exit(0))"


def test_the_hosts_limit_on_processes_fails_no_other_sample(tier):
    if os.geteuid() != 0:
        pytest.skip("only root can take a user that has no other processes")
    with tempfile.TemporaryDirectory() as folder:
        os.chown(folder, ORDINARY_USER, ORDINARY_USER)
        options = {
            "program": [shutil.copy(PROGRAM, folder)],
            "env": {"PATH": "/usr/bin:/bin", "HOME": folder},
            "cwd": folder,
            "user": ORDINARY_USER,
            "group": ORDINARY_USER,
            "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NPROC, (64, 64)),
        }
        with Pipe("--isolation", tier, "--jobs", 4, **options) as pipe:
            pipe.ask([GREEDY, *[THREADS.format(count) for count in (30, 30, 5, 5, 0, 0)]])
            greedy, *others = pipe.answers()
    if "user namespaces are not available" in greedy["message"]:
        pytest.skip(greedy["message"])
    assert greedy["status"] == "judge_error" and "ulimit -u" in greedy["message"]
    assert [answer["status"] for answer in others] == ["passed"] * 6


def test_a_small_tmpdir_is_the_machines_fault(tmp_path):
    require_tier("namespaces")
    require_tier("landlock")
    script = 'mount -t tmpfs -o size=16m tmpfs "$TMPDIR" && exec "$0" "$@"'
    program = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, PROGRAM]
    write = "import tempfile\nwith tempfile.TemporaryFile() as file: file.write(bytes({} << 20))"
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with Pipe("--isolation", "landlock", "--jobs", 1, program=program, env=environment) as pipe:
        pipe.ask([write.format(20), write.format(1), "1 / 0"])
        full, *others = pipe.answers()
    assert full["status"] == "judge_error" and "TMPDIR" in full["message"]
    assert [answer["status"] for answer in others] == ["passed", "runtime_error"]


def test_a_box_that_does_not_fit_into_tmpdir_leaves_nothing_there(proctor, tmp_path_factory):
    require_tier("namespaces")
    proctor.write({"s.py": "", "io.json": {"inputs": [""], "outputs": [""]}})
    script = 'mount -t tmpfs -o size=512k tmpfs "$TMPDIR"; "$0" "$@"; echo $?; ls "$TMPDIR"'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, PROGRAM, "run"]
    command += ["--solution", "s.py", "--io", "io.json", "--isolation", "none"]
    environment = os.environ | {"TMPDIR": str(tmp_path_factory.mktemp("small"))}
    done = subprocess.run(command, cwd=proctor.folder, env=environment, stdout=subprocess.PIPE)
    assert done.stdout == b"3\n"


def test_a_temporary_folder_with_few_inodes_is_a_judge_error(tmp_path):
    require_tier("namespaces")
    require_tier("landlock")
    script = 'mount -t tmpfs -o nr_inodes=200 tmpfs "$TMPDIR" && exec "$0" "$@"'
    program = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, PROGRAM]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with Pipe("--isolation", "landlock", program=program, env=environment) as pipe:
        pipe.ask(["pass"])
        assert "inodes" in pipe.answers()[0]["message"]


def test_a_failed_write_to_standard_output_is_a_judge_error(proctor):
    proctor.write({"solution.py": "", "io.json": {"inputs": [""], "outputs": [""]}})
    command = [PROGRAM, "run", "--solution", "solution.py", "--io", "io.json", "--json"]
    with open("/dev/full", "w") as full:
        done = subprocess.run(command, cwd=proctor.folder, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 3 and b"standard output" in done.stderr
    closed = subprocess.run(command, cwd=proctor.folder, preexec_fn=lambda: os.close(1))
    assert closed.returncode == 3
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as unread:
        assert subprocess.run(command, cwd=proctor.folder, stdout=unread).returncode == 3


def test_a_job_runs_and_is_limited_under_gvisor(tmp_path):
    if not shutil.which("runsc") or os.geteuid() != 0:
        pytest.skip("needs root, and gVisor's runsc")
    runsc = ["runsc", "--root", tmp_path / "state", "--network=none", "--ignore-cgroups", "do"]
    if subprocess.run([*runsc, "true"]).returncode != 0:
        pytest.skip("gVisor does not start here")
    orphan = "import os, time\nos.fork() or time.sleep(600)"
    with Pipe("--isolation", "none", "--timeout", 2, program=[*runsc, PROGRAM]) as pipe:
        pipe.ask([orphan, "1 / 0", "import time\ntime.sleep(600)"])
        assert pipe.statuses() == ["passed", "runtime_error", "time_limit"]


@pytest.mark.parametrize("limit", [resource.RLIMIT_DATA, resource.RLIMIT_FSIZE])
def test_a_low_limit_of_the_host_is_lifted_or_named(proctor, limit):
    needy = "data = bytes(1).ljust(300 << 20); open('f', 'wb').write(data[: 60 << 20]); print(1)"
    proctor.write({"s.py": needy, "io.json": {"inputs": [""], "outputs": ["1"]}})

    def run(hard):
        def lower():
            resource.setrlimit(limit, (50 << 20, hard))

        flags = "--io", "io.json", "--timeout", 60
        return proctor("run", "--solution", "s.py", *flags, preexec_fn=lower)

    assert run(resource.RLIM_INFINITY).returncode == 0
    refused = run(50 << 20)
    assert refused.returncode == 3 and "ulimit" in refused.stderr


def test_a_lack_of_the_hosts_open_files_is_a_judge_error(proctor):
    source = "files = [open('/dev/null') for _ in range(int(input()))]\nprint(1)"

    def run(files, hard):
        def lower():
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(200, hard), hard))

        proctor.write({"s.py": source, "io.json": {"inputs": [str(files)], "outputs": ["1"]}})
        return proctor("run", "--solution", "s.py", "--io", "io.json", preexec_fn=lower)

    for refused in run(500, hard=200), run(0, hard=48):
        assert refused.returncode == 3 and "ulimit -n" in refused.stderr
    assert run(100, hard=200).returncode == run(500, hard=1024).returncode == 0
    assert run(2000, hard=1024).returncode == 1


def test_the_reader_of_literal_tests_may_idle_or_be_killed(tier):
    def statuses(answer):
        tests = f"from solution import f\ndef test_f():\n    assert f() == {answer}\n"
        pipe.ask([f"def f(): return {answer}", "def f(): return 0"], tests=tests)
        return pipe.statuses()

    def reader():
        command = "/proc/{}/cmdline".format
        return [pid for pid in pipe.tree() if "literal_file" in Path(command(pid)).read_text()][-1]

    with Pipe("--isolation", tier, "--jobs", 1) as pipe:
        assert statuses(1) == ["passed", "wrong_answer"]
        first = reader()
        time.sleep(0.4)  # Long enough to look like a deadlock.
        assert statuses(2) == ["passed", "wrong_answer"] and reader() == first
        os.kill(first, signal.SIGKILL)
        assert statuses(3) == ["passed", "wrong_answer"] and reader() != first


def test_a_crash_for_lack_of_the_hosts_stack_is_a_judge_error(proctor):
    deep = """import functools, sys
sys.setrecursionlimit(10**6)
depth = functools.lru_cache(lambda n: n and 1 + depth(n - 1))
print(depth(int(input())))"""
    proctor.write({"s.py": deep, "io.json": {"inputs": ["50000"], "outputs": ["50000"]}})
    command = "run", "--solution", "s.py", "--io", "io.json", "--timeout", 60
    if resource.getrlimit(resource.RLIMIT_STACK)[1] == resource.RLIM_INFINITY:
        assert proctor(*command).returncode == 0
    small = (2 << 20,) * 2
    refused = proctor(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, small))
    assert refused.returncode == 3 and "ulimit -s" in refused.stderr


def test_doctor_names_a_low_limit_on_processes():
    done = subprocess.run(
        [PROGRAM, "doctor", "--json"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NPROC, (6, 6)),
        capture_output=True,
    )
    assert done.returncode == 3 and "ulimit -u" in json.loads(done.stdout)["message"]
