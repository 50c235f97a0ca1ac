"""Completions and the manual page, in the real shells and in `man`."""

import os
import pty
import re
import shutil
import subprocess

import pytest

COMPLETIONS = [
    ("proctor chall", "challenge"),
    ("proctor challenge su", "submit"),
    ("proctor challenge submit --conf", "--confidence"),
    ("proctor run --language ko", "kotlin"),
    ("proctor run --solution exam", "example.py"),
    ("proctor completion fi", "fish"),
]


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


@pytest.mark.parametrize(("line", "word"), COMPLETIONS)
@pytest.mark.parametrize("shell", ["bash", "fish"])
def test_completion(proctor, shell, line, word):
    need(shell)
    proctor.write({"script": proctor("completion", shell).stdout, "example.py": ""})
    ask = {
        "bash": f"COMP_WORDS=({line}); COMP_CWORD={line.count(' ')}; _proctor_complete; "
        'printf "%s\\n" "${COMPREPLY[@]}"',
        "fish": f"complete -C '{line}'",
    }
    command = [shell, "-c", f"source ./script; {ask[shell]}"]
    env = {**os.environ, "HOME": str(proctor.folder)}
    done = subprocess.run(command, cwd=proctor.folder, env=env, capture_output=True, text=True)
    assert [row.split("\t")[0] for row in done.stdout.splitlines()] == [word], done.stderr


def test_completion_in_zsh(proctor):
    need("zsh")
    proctor.write({"functions/_proctor": proctor("completion", "zsh").stdout, "example.py": ""})
    start = "fpath=($PWD/functions $fpath); autoload compinit; compinit -u -D\n"
    proctor.write({".zshrc": start + 'proctor() { print -r -- "proctor $*" >> typed }\n'})
    ours, theirs = pty.openpty()
    env = {**os.environ, "ZDOTDIR": str(proctor.folder), "TERM": "xterm"}
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    os.write(ours, "".join(f"{line}\t\n" for line, _ in COMPLETIONS).encode() + b"exit\n")
    subprocess.run(
        ["zsh", "-di"], cwd=proctor.folder, env=env, start_new_session=True, timeout=60, **streams
    )
    os.close(ours)
    os.close(theirs)
    completed = [f"{line.rpartition(' ')[0]} {word}" for line, word in COMPLETIONS]
    assert (proctor.folder / "typed").read_text().splitlines() == completed


def test_the_manual_page_has_every_command_and_flag(proctor):
    need("man")
    proctor.write({"proctor.1": proctor("manual").stdout})
    command = ["man", "--warnings", "-l", "proctor.1"]
    env = {**os.environ, "MANWIDTH": "200", "LC_ALL": "C"}
    done = subprocess.run(command, cwd=proctor.folder, env=env, capture_output=True, text=True)
    assert done.stderr == ""

    def check(*path):
        own, _, inner = proctor(*path, "--help").stdout.partition("Subcommands:")
        assert " ".join(["proctor", *path]) in done.stdout
        assert set(re.findall(r"^  (--[\w-]+)", own, re.M)) - {"--version"} <= set(
            done.stdout.split()
        )
        for name in re.findall(r"^  (\w+)", inner.partition("Example:")[0], re.M):
            check(*path, name)

    check()
    assert "--confidence 0..100" in done.stdout
