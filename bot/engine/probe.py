"""Asking an engine what it is and how fast it runs. Blocking, and apart from the pool."""

import re
import subprocess
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from bot.errors import EngineError

_SECONDS = 60


@dataclass(frozen=True, slots=True)
class EngineFacts:
    name: str
    # The instruction sets in use, such as "64bit BMI2 AVX2 SSE41"; only Stockfish tells.
    build: str | None
    nodes_per_second: int | None


def probe_engine(command: Sequence[str], nodes: int = 1000) -> EngineFacts:
    """Searches the start position, so that a build which this CPU cannot run is found out."""
    output = _converse(command, f"uci\ncompiler\nposition startpos\ngo nodes {nodes}\n")
    name = re.search(r"^id name (.+)", output, re.MULTILINE)
    if not name or not re.search(r"^bestmove ", output, re.MULTILINE):
        raise EngineError(f"{command[0]} does not answer as a UCI chess engine should.")
    build = re.search(r"^Compilation settings[ a-z]*: *(.+)", output, re.MULTILINE)
    speeds = re.findall(r" nps (\d+)", output)
    return EngineFacts(
        name=name[1].strip(),
        build=build[1].strip() if build else None,
        nodes_per_second=int(speeds[-1]) if speeds else None,
    )


def _converse(command: Sequence[str], request: str) -> str:
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        )
    except OSError as error:
        raise EngineError(f"{command[0]} cannot be started: {error.strerror}.") from None
    deadline = threading.Timer(_SECONDS, process.kill)
    deadline.start()
    with process:
        try:
            return _read_answer(process, request)
        finally:
            deadline.cancel()
            process.kill()


def _read_answer(process: subprocess.Popen[bytes], request: str) -> str:
    assert process.stdin and process.stdout
    try:
        process.stdin.write(request.encode())
    except OSError:
        return ""
    answer = b""
    # The cap stops a program that prints without end.
    while len(answer) < 2**20 and (block := process.stdout.read(2**16)):
        answer += block
        if b"\nbestmove " in answer:
            break
    return answer.decode(errors="replace")
