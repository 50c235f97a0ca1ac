"""The sandbox's guards, in both tiers, as root and as an ordinary user.

Every hostile program stops by itself, and aims only at what the test has set up.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import textwrap
import time
import uuid
from pathlib import Path

import pytest
from conftest import PROGRAM, require_tier

ORDINARY_USER = 61234
ATTEMPT = """
def attempt(action):
    try:
        action()
    except OSError:
        return "refused"
    return "done"
"""


class Box:
    """Runs programs through a copy of proctor, in a folder that its user owns."""

    def __init__(self, folder, tier, user):
        self.folder, self.tier, self.user = folder, tier, user
        shutil.copy(PROGRAM, folder / "proctor")
        (folder / "scratch").mkdir()

    def start(self, source, *flags, inputs=("",), answer=""):
        (self.folder / "solution.py").write_text(ATTEMPT + textwrap.dedent(source))
        cases = {"inputs": inputs, "outputs": [answer] * len(inputs)}
        (self.folder / "io.json").write_text(json.dumps(cases))
        environment = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(self.folder),
            "TMPDIR": str(self.folder / "scratch"),
            "MODEL_KEY": "key-in-the-environment",
        }
        identity = {}
        if self.user is not None:
            identity = {"user": self.user, "group": self.user, "extra_groups": []}
            for path in (self.folder, *self.folder.iterdir()):
                os.chown(path, self.user, self.user)
        command = ["./proctor", "run", "--solution", "solution.py", "--io", "io.json", "--json"]
        command += ["--isolation", self.tier, *flags]
        return subprocess.Popen(
            command, cwd=self.folder, env=environment, stdout=subprocess.PIPE, **identity
        )

    def verdict(self, source, *flags, **options):
        verdict = json.loads(self.start(source, *flags, **options).communicate(timeout=120)[0])
        if "user namespaces are not available" in (verdict["message"] or "") and self.user:
            pytest.skip(verdict["message"])
        assert verdict.get("isolation") == self.tier, verdict
        assert not list((self.folder / "scratch").iterdir())
        return verdict

    def prints(self, source, *flags):
        case = self.verdict(source, *flags)["cases"][0]
        assert case["status"] in ("passed", "wrong_answer"), case
        return case["got"].split()


@pytest.fixture(params=["root", "ordinary"])
def box(request, tier):
    if request.param == "root" and os.geteuid() != 0:
        pytest.skip("the tests are not running as root")
    user = ORDINARY_USER if request.param == "ordinary" and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        yield Box(Path(folder), tier, user)


def processes_with(marker):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if marker.encode() in path.read_bytes():
                found.append(path.parent.name)
        except OSError:
            pass
    return found


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


LIMITS = {
    "spinning": ("import time\nwhile time.process_time() < 20: pass", "time_limit"),
    "sleeping": ("import time\ntime.sleep(20)", "time_limit"),
    "spinning children": (
        """
        import os, time
        for _ in range(4):
            if os.fork() == 0:
                while time.process_time() < 0.45: pass
                os._exit(0)
        for _ in range(4): os.wait()
        """,
        "time_limit",
    ),
    "stopping itself": ("import os, signal\nos.kill(os.getpid(), signal.SIGSTOP)", "time_limit"),
    "flooding stdout": ("for _ in range(2000): print('x' * 100_000)", "output_limit"),
    "flooding stderr": (
        "import os\nfor _ in range(2000): os.write(2, b'x' * 10**5)",
        "output_limit",
    ),
}


@pytest.mark.parametrize("name", LIMITS)
def test_time_and_output_are_limited(box, name):
    source, status = LIMITS[name]
    timeout = "0.5" if status == "time_limit" else "20"
    assert box.verdict(source, "--timeout", timeout)["status"] == status


HOARDERS = {
    "one block": "block = b'x' * (2 << 30)",
    "briefly": "len(b'x' * (70 << 20))",
    "more than the machine has": "block = [0] * 10**12",
    "shared memory": """
        import mmap
        block = mmap.mmap(-1, 1 << 30)
        for at in range(0, len(block), 4096): block[at] = 1
        """,
    "across processes": """
        import os, time
        for _ in range(8):
            if os.fork() == 0:
                block = b'x' * (30 << 20)
                break
        time.sleep(3)
        """,
}


@pytest.mark.parametrize("name", HOARDERS)
def test_memory_is_limited(box, name):
    verdict = box.verdict(HOARDERS[name], "--memory", "64M", "--timeout", "20")
    assert verdict["status"] == "memory_limit"


def test_touching_a_file_makes_it(box):
    source = "import pathlib\nfile = pathlib.Path('new')\nfile.touch()\nassert file.exists()"
    assert box.verdict(source)["status"] == "passed"


def test_memory_that_forks_share_counts_once(box):
    source = """
        import os, time
        block = b'x' * (60 << 20)
        for _ in range(4):
            if os.fork() == 0:
                time.sleep(0.3)
                os._exit(0)
        for _ in range(4): os.wait()
        """
    assert box.verdict(source, "--memory", "128M")["status"] == "passed"


@pytest.mark.parametrize("start", ["os.fork() or (time.sleep(9), os._exit(0))", "thread()"])
def test_processes_and_threads_are_limited(box, start):
    source = f"""
        import os, threading, time
        def thread(): threading.Thread(target=time.sleep, args=(9,), daemon=True).start()
        for _ in range(500): {start}
        time.sleep(2)
        """
    assert box.verdict(source, "--timeout", "20", "--memory", "2G")["status"] == "runtime_error"


@pytest.mark.parametrize("files, size", [(1, 600 << 20), (600, 1 << 20), (30_000, 0)])
def test_disk_is_limited(box, files, size):
    source = f"""
        for number in range({files}):
            with open(str(number), "wb") as file:
                for _ in range({size >> 20}): file.write(bytes(1 << 20))
        """
    case = box.verdict(source, "--timeout", "60")["cases"][0]
    assert case["status"] == "runtime_error" and "disk" in case["message"]


def test_there_is_no_network(box):
    name = uuid.uuid4().hex
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as named:
        with socket.socket(socket.AF_UNIX) as abstract:
            for server, address in ((named, str(box.folder / "socket")), (abstract, "\0" + name)):
                server.bind(address)
                server.listen()
            os.chmod(box.folder / "socket", 0o777)
            source = f"""
                from socket import *
                print(attempt(lambda: create_connection({tcp.getsockname()}, 2)))
                print(attempt(lambda: socket(AF_INET, SOCK_DGRAM)))
                print(attempt(lambda: socket(AF_UNIX).connect({str(box.folder / "socket")!r})))
                print(attempt(lambda: socket(AF_UNIX).connect("\\0{name}")))
                print(attempt(socketpair))
                """
            assert box.prints(source) == ["refused"] * 4 + ["done"]


def test_the_users_files_cannot_be_read_or_changed(box):
    secret = box.folder / "secret"
    secret.write_text("answers")
    secret.chmod(0o666)
    box.folder.chmod(0o777)
    before = secret.stat()
    source = f"""
        import os
        secret = {str(secret)!r}
        for action in (
            lambda: open(secret).read(),
            lambda: open(os.path.dirname(secret) + "/io.json").read(),
            lambda: os.listdir(os.path.dirname(secret)),
            lambda: open(secret, "a"),
            lambda: open(secret + ".new", "w"),
            lambda: os.truncate(secret, 0),
            lambda: os.link(secret, "link"),
            lambda: os.remove(secret),
            lambda: open("../drivers/bundle", "a"),
        ):
            print(attempt(action))
        attempt(lambda: os.chmod(secret, 0))
        attempt(lambda: os.utime(secret, (0, 0)))
        """
    assert box.prints(source) == ["refused"] * 9
    after = secret.stat()
    assert (after.st_mode, after.st_mtime, after.st_size) == (before.st_mode, before.st_mtime, 7)


def test_the_judges_environment_and_processes_are_out_of_sight(box):
    source = f"""
        import os
        seen = repr(os.environ).encode()
        for pid in [*range(1, 10), *range(os.getpid() - 50, os.getpid()), {os.getpid()}]:
            for part in ("environ", "cmdline"):
                try: seen += open(f"/proc/{{pid}}/{{part}}", "rb").read()
                except OSError: pass
        print(b"key-in-the" in seen, b"io.json" in seen, os.getuid() == 0)
        print(attempt(lambda: open(f"/proc/{{os.getppid()}}/mem", "r+b")))
        print([fd for fd in range(5, 200) if attempt(lambda: os.fstat(fd)) == "done"])
        """
    assert box.prints(source) == ["False", "False", "False", "refused", "[]"]


def test_other_processes_cannot_be_signalled_or_changed(box):
    with subprocess.Popen(["sleep", "60"], user=box.user) as bystander:
        source = f"""
            import os, resource, signal
            for pid in (os.getppid(), {bystander.pid}):
                print(attempt(lambda: os.kill(pid, signal.SIGKILL)))
                print(attempt(lambda: os.kill(pid, signal.SIGSTOP)))
                print(attempt(lambda: os.setpriority(os.PRIO_PROCESS, pid, 19)))
                print(attempt(lambda: resource.prlimit(pid, resource.RLIMIT_NOFILE, (0, 0))))
            print(attempt(lambda: os.killpg(os.getppid(), signal.SIGKILL)))
            print(attempt(lambda: os.setpgid(0, os.getppid())))
            """
        try:
            assert box.prints(source) == ["refused"] * 10
            assert bystander.poll() is None
        finally:
            bystander.kill()


def test_a_run_finds_nothing_of_the_one_before(box):
    source = """
        import builtins, ctypes, os, sys, tempfile
        places = [".", tempfile.gettempdir()]
        places += ["/dev/shm"] if attempt(lambda: os.listdir("/dev/shm")) == "done" else []
        libc = ctypes.CDLL(None)
        if input() == "leave":
            builtins.left = True
            libc.shmget(0x70726F63, 4096, 0o1600)
            for place in map(os.path.abspath, places):
                os.chdir(place)
                open("sitecustomize.py", "w").close()
                os.symlink("/usr/bin", "link")
                os.mkfifo("fifo")
                os.mkdir("closed", 0o500)
                for _ in range(50):
                    os.mkdir("deep")
                    os.chdir("deep")
                attempt(lambda: os.setxattr(place, "user.left", b"1"))
                attempt(lambda: os.utime(place, (7, 7)))
                attempt(lambda: os.chmod(place, 0))
        else:
            assert [os.listdir(place) for place in places][:2] == [["solution.py"], []]
            assert not os.listdir(places[-1]) and os.stat(".").st_mtime > 7
            assert not hasattr(builtins, "left") and libc.shmget(0x70726F63, 0, 0) == -1
        """
    verdict = box.verdict(source, inputs=["look", "leave", "look"])
    assert verdict["status"] == "passed", verdict["cases"]


def test_very_deep_folders_are_removed(box):
    source = "import os\nfor _ in range(5000): os.mkdir('d'); os.chdir('d')"
    assert box.verdict(source, "--timeout", "30", inputs=["", ""])["total"] == 2


DAEMON = """
    import os, time
    if os.fork() == 0:
        os.setsid()
        if os.fork() == 0:
            os.execv("/bin/sh", ["sh", "-c", "sleep 40; : {marker}"])
        os._exit(0)
    time.sleep({pause})
    """


def test_a_grandchild_that_holds_the_pipes_is_gone_with_the_verdict(box):
    marker = uuid.uuid4().hex
    assert box.verdict(DAEMON.format(marker=marker, pause=0.2))["status"] == "passed"
    assert processes_with(marker) == []


def test_nothing_outlives_a_killed_judge(box):
    box.verdict("")
    marker = uuid.uuid4().hex
    with box.start(DAEMON.format(marker=marker, pause=50), "--timeout", "60") as judge:
        eventually(lambda: processes_with(marker))
        judge.send_signal(signal.SIGKILL)
    eventually(lambda: not processes_with(marker))
    eventually(lambda: not list((box.folder / "scratch").iterdir()))


def test_ordinary_programs_work(box):
    source = """
        import asyncio, multiprocessing, os, shutil, subprocess, sys, tempfile
        from concurrent.futures import ProcessPoolExecutor

        def square(number): return number * number
        async def later(): return await asyncio.sleep(0.01, "awaited")

        if __name__ == "__main__":
            with multiprocessing.Pool(2) as pool: print(sum(pool.map(square, range(4))))
            with ProcessPoolExecutor(2) as pool: print(pool.submit(square, 5).result())
            print(multiprocessing.Value("i", 7).value, asyncio.run(later()))
            with tempfile.TemporaryDirectory() as folder:
                print(os.path.basename(shutil.copy2("solution.py", folder)), flush=True)
            subprocess.run([sys.executable, "-c", "print('child')"], check=True)
            with open("/dev/stdout", "w") as out: out.write(open("/dev/stdin").read() + "dev")
        """
    wanted = ["14", "25", "7", "awaited", "solution.py", "child", "dev"]
    assert box.prints(source, "--timeout", "30") == wanted


def test_answers_inside_a_visible_prefix_are_hidden(proctor, tier):
    venv = proctor.folder / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    package = next(venv.glob("lib/*/site-packages")) / "quiz"
    source = ATTEMPT + textwrap.dedent(f"""
        import quiz
        for name in ("__init__.py", "data/answers.jsonl.gz", "cases/1.out", "../../../../notes"):
            print(attempt(lambda: open({str(package)!r} + "/" + name).read()))
        """)
    proctor.write({"solution.py": source, venv / "notes": "private"})
    proctor.write({package / "__init__.py": "", package / "data/answers.jsonl.gz": "answers"})
    proctor.write({package / "cases/1.in": "", package / "cases/1.out": "done" + "\nrefused" * 3})
    flags = ["--io", package / "cases", "--python", venv / "bin/python", "--isolation", tier]
    verdict = proctor.json("--solution", "solution.py", *flags)
    assert verdict["status"] == "passed", verdict["cases"]


def test_waiting_for_a_processor_is_not_charged(proctor, tier):
    def on_one_processor():
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    spin = "import time\nwhile time.process_time() < {}: pass"
    options = {"preexec_fn": on_one_processor}
    load = [sys.executable, "-c", spin.format(5)]
    rivals = [subprocess.Popen(load, start_new_session=True, **options) for _ in range(4)]
    try:
        flags = ["--timeout", "1", "--isolation", tier]
        assert proctor.io(spin.format(0.4), [("", "")], *flags, **options)["status"] == "passed"
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()


def test_namespaces_are_taken_where_the_machine_allows_them(proctor):
    """Otherwise a fault in their set-up would only turn the other tests into skips."""
    flags = ["--map-root-user", "--pid", "--net", "--fork", "--mount-proc"]
    if subprocess.run(["unshare", *flags, "true"]).returncode != 0:
        pytest.skip("user namespaces are blocked")
    report = json.loads(proctor("doctor", "--json").stdout)
    assert report["isolation"] == "namespaces", report["message"]


def test_landlock_is_taken_where_namespaces_are_blocked(proctor):
    require_tier("namespaces")
    require_tier("landlock")
    # The limit belongs to the namespace that unshare makes here.
    script = 'echo 0 > /proc/sys/user/max_user_namespaces && exec "$0" doctor --json "$@"'

    def doctor(*flags):
        command = ["unshare", "--map-root-user", "sh", "-c", script, PROGRAM, *flags]
        done = subprocess.run(command, capture_output=True, cwd=proctor.folder)
        if not done.stdout:
            pytest.skip(f"cannot block user namespaces: {done.stderr}")
        return done.returncode, json.loads(done.stdout)["isolation"]

    assert doctor() == (0, "landlock")
    assert doctor("--isolation", "namespaces") == (3, None)


def test_without_isolation_nothing_is_sealed_and_the_judge_goes_on(proctor):
    source = "import os, signal\nif input() == 'kill': os.kill(os.getppid(), signal.SIGKILL)"
    verdict = proctor.io(source, [("kill", "x"), ("spare", "")], "--isolation", "none")
    assert (verdict["isolation"], verdict["integrity"]) == ("none", "shared")
    assert verdict["passed"] == 1 and verdict["cases"][1]["status"] == "passed"
