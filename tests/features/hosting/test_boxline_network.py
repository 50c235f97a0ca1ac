"""Real curl through a session's proxy to a site on loopback, and the solve-and-test flow on it."""

import functools
import json
import os
import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from boxline_fixtures import SHELL_ONLY, client
from scripted_model import answer, bash
from serving import clean_environment


class Files(SimpleHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        self.server.visits += 1


@contextmanager
def serve_folder(folder, certificate=None):
    site = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Files, directory=folder))
    site.visits = 0
    if certificate:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, certificate.with_suffix(".key"))
        site.socket = context.wrap_socket(site.socket, server_side=True)
    threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
    with site:
        yield site
        site.shutdown()


@pytest.fixture
def site(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "page").write_text("hello")
    with serve_folder(tmp_path / "site") as server:
        yield server


@pytest.fixture
def certificate(tmp_path):
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost "
        "-addext subjectAltName=DNS:localhost -keyout site.key -out site.pem"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    return tmp_path / "site.pem"


def test_a_listed_host_is_reached_and_only_through_the_proxy(start_boxline, site):
    url = f"http://127.0.0.1:{site.server_port}"
    server = start_boxline("--allow-host", "127.0.0.1")
    session = client(server).sessions.create(**SHELL_ONLY)
    assert session.exec(f"curl -sS {url}/page --proxytunnel {url}/page")["stdout"] == "hellohello"
    session.files.write("large", os.urandom(5 << 20))
    echoed = session.exec(f"curl -sS -H Expect: --data-binary @large {url} | cmp - large")
    assert (echoed["exitCode"], echoed["stderr"]) == (0, "")
    assert session.exec(f"curl -sS --noproxy '*' {url}/page")["exitCode"] == 7
    assert "proctor's own" in session.exec(f"curl -sS {server.url}/healthz")["stdout"]


@pytest.mark.parametrize(
    "allowed, advice",
    [
        ([], "--allow-host localhost"),
        (["--allow-host", "localhost:1"], "--allow-host localhost"),
        (["--allow-host", "*"], "private address"),
    ],
)
def test_a_refusal_names_the_flag(start_boxline, site, allowed, advice):
    session = client(start_boxline(*allowed)).sessions.create(**SHELL_ONLY)
    for scheme in ("http", "https"):
        url = f"{scheme}://localhost:{site.server_port}/page"
        result = session.exec(f"curl -sSf --noproxy '' {url}")
        assert result["exitCode"] != 0
        assert advice in result["stderr"] and "--allow-host" in result["stderr"]
    assert site.visits == 0


def test_a_session_can_use_its_own_loopback(shell):
    shell.exec("echo mine > page; python3 -m http.server -b 127.0.0.1 8123 &> /dev/null &")
    fetch = "until curl -sf http://localhost:8123/page; do sleep 0.1; done"
    assert shell.exec(fetch)["stdout"] == "mine\n"


def test_a_url_is_not_a_host(proctor):
    flags = ["--port", 0, "--data", "data", "--allow-host", "https://a.example/"]
    done = proctor("serve", *flags, env=clean_environment())
    assert (done.returncode, "--allow-host takes" in done.stderr) == (2, True)


RUNNER = """
import json, sys
if "--signatures" in sys.argv:
    sys.exit(print("def roman(number): ..."))
from solution import roman
cases = json.load(open("canonical-data.json"))["cases"]
passed = sum(roman(**case["input"]) == case["expected"] for case in cases)
print(json.dumps({"passed": passed, "total": len(cases)}))
"""

WRITE_SOLUTION = """cd /workspace/exercise; cat > solution.py <<'END'
def roman(number):
    text = "I" * number
    for one, five, ten in ("IVX", "XLC", "CDM"):
        text = text.replace(one * 10, ten).replace(one * 9, one + ten)
        text = text.replace(one * 5, five).replace(one * 4, one + five)
    return text
END"""


@pytest.mark.parametrize("tampers", [False, True])
def test_solve_and_test(start_boxline, scripted, certificate, data, tampers):
    """The calls of Boxline's example, with the exercise on a local HTTPS site."""
    scripted.play(
        [
            bash("cat /workspace/exercise/instructions.md", WRITE_SOLUTION),
            bash("echo >> run_tests.py" if tampers else "true", "python3 run_tests.py"),
            lambda request: answer({**json.loads(request.last_output), "approach": "Tallies."}),
        ]
    )
    bx = client(start_boxline("--allow-host", "localhost"))
    spec = {"timeout": 900, "idle_timeout": 300, "user_metadata": {"example": "solve-and-test"}}
    with serve_folder(data / "exercism" / "exercises", certificate) as site:
        with bx.sessions.create(**SHELL_ONLY, **spec) as session:
            session.files.write("site.pem", certificate.read_bytes())
            settings = {
                "SPECS": f"https://localhost:{site.server_port}/roman-numerals",
                "CURL_CA_BUNDLE": "/workspace/site.pem",
            }

            def download_and_run(folder, command):
                session.files.write(f"{folder}/run_tests.py", RUNNER)
                fetch = 'curl -sSfL -O "$SPECS/instructions.md" -O "$SPECS/canonical-data.json"'
                whole = f"cd {folder} && {fetch} && {command}"
                result = session.exec(whole, cwd="/workspace", env=settings, timeout_ms=120_000)
                assert (result["exitCode"], result["stderr"]) == (0, "")
                return result["stdout"].splitlines()

            digest = "sha256sum canonical-data.json run_tests.py"
            first = download_and_run("exercise", f"{digest} && python3 run_tests.py --signatures")
            assert first[2:] == ["def roman(number): ..."]
            schema = {"type": "object", "required": ["passed", "total", "approach"]}
            started = bx.agent.run("Solve it.", session_id=session.id, max_steps=25, output=schema)
            run = bx.agent.wait(started["id"], poll=0.05)
            second = download_and_run(
                "check",
                f"cp ../exercise/solution.py . && (cd ../exercise && {digest}) > ../hashes.txt"
                " && python3 run_tests.py",
            )
            assert (session.files.read_text("hashes.txt").splitlines() != first[:2]) == tampers
            assert session.files.read_text("exercise/solution.py").startswith("def roman")
    assert json.loads(second[-1]) == {"passed": 27, "total": 27}
    assert run["result"] == {"passed": 27, "total": 27, "approach": "Tallies."}
    assert [step["name"] for step in run["steps"] if step["type"] == "tool"] == ["bash"] * 4
    assert session.refresh().status == "STOPPED"
