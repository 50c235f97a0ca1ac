"""`proctor eval` on a Ray cluster.

The program still reads the files, writes the results and reports; it hands its samples over a
socket to be judged. src/features/eval/relay.h has the messages.
"""

from __future__ import annotations

import argparse
import json
import socket
import subprocess
import sys
from contextlib import suppress
from typing import Any, Iterator

import ray

from proctor._link import lines_from
from proctor._program import find_program
from proctor._request import to_json
from proctor._verdict import ProctorError
from proctor.ray import Cluster
from proctor.ray._node import Work


def work_in(messages: Iterator[Any]) -> Iterator[Work]:
    shared: dict[int, str] = {}
    for message in messages:
        problem = message["problem"]
        if "shared" in message:
            shared[problem] = to_json(message["shared"])
        tests = shared.pop(problem) if message["last"] else shared[problem]
        yield message["id"], (tests, to_json(message["request"]))


def relay(channel: socket.socket, address: str | None) -> None:
    messages = map(json.loads, lines_from(channel))
    arguments = next(messages, None)
    if arguments is None:  # The program has refused its arguments, or printed its help.
        return
    # Without an address, Ray joins the cluster that runs here, or else starts one.
    options: dict[str, Any] = {"address": address} if address else {"include_dashboard": False}
    ray.init(log_to_driver=False, logging_level="warning", **options)
    with Cluster(**arguments) as cluster:
        for answers in cluster.stream(work_in(messages)):
            lines = [to_json({"id": index, "answer": answer}) + "\n" for index, answer in answers]
            channel.sendall("".join(lines).encode())


def main() -> int:
    parser = argparse.ArgumentParser("python -m proctor.ray", add_help=False, allow_abbrev=False)
    parser.add_argument("--address", help="of the cluster (RAY_ADDRESS, or one on this machine)")
    options, eval_arguments = parser.parse_known_args()
    if {"-h", "--help"} & set(eval_arguments):
        print(parser.format_help(), "It takes these too; --jobs is for each node.\n", sep="\n")
        sys.stdout.flush()

    ours, theirs = socket.socketpair()
    command = [find_program(), "eval", *eval_arguments, "--relay", str(theirs.fileno())]
    with subprocess.Popen(command, pass_fds=[theirs.fileno()]) as program:
        theirs.close()
        sys.stdout = sys.stderr  # For good, since Ray's threads print until the process ends.
        # Once the socket closes, the program reports what is unjudged, and keeps its results.
        with ours, suppress(BrokenPipeError, KeyboardInterrupt):
            try:
                relay(ours, options.address)
            except (ProctorError, ConnectionError, ValueError) as error:
                print(f"proctor: {error}")
    return program.returncode if program.returncode >= 0 else 128 - program.returncode


if __name__ == "__main__":
    sys.exit(main())
