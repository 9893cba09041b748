"""A scripted UCI engine: `fake_uci.py FOLDER BEHAVIOUR...`, one behaviour for each start.

The last behaviour repeats. It knows the start position only, and logs what it hears in FOLDER.
"""

import json
import os
import signal
import sys
import time
from pathlib import Path

ANSWERS = {
    "good": "info depth 1 score cp 20 nodes 30 pv e2e4 e7e5\nbestmove e2e4",
    "bound": (
        "info depth 1 score cp 20 nodes 30 pv e2e4 e7e5\n"
        "info depth 2 score cp 35 lowerbound nodes 70 pv e2e4\nbestmove e2e4"
    ),
    "chatty": (
        "info string score cp 999 pv a2a3\r\n\udcff\udcfe\r\n"
        "info depth 1 score cp 20 nodes 30 pv e2e4 e7e5 bmc 0.5\r\nbestmove e2e4\r"
    ),
    "illegal": "info depth 1 score cp 20 nodes 30 pv e2e5\nbestmove e2e5",
    "strays": "info depth 1 score cp 20 nodes 30 pv e2e4 e2e4\nbestmove e2e4",
    "garbled": "info depth 1 score cp 20 nodes 30 pv e2e4 ?!\nbestmove e2e4",
    "null": "info depth 1 score cp 20 nodes 30 pv 0000\nbestmove 0000",
    "scoreless": "info depth 1 score cp banana pv e2e4\nbestmove e2e4",
    "rubbish": "\x00\udcff lorem ipsum",
}


def search(behaviour):
    if behaviour == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    if behaviour == "frozen":
        os.kill(os.getpid(), signal.SIGSTOP)
    while behaviour == "flood":
        print("x" * 5000, end="")
    while behaviour == "spin":
        pass
    while behaviour == "dribble":
        print("info string thinking", flush=True)
        time.sleep(0.01)
    if behaviour == "slow":
        until = time.monotonic() + 0.8
        while time.monotonic() < until:
            pass
    print(ANSWERS.get(behaviour, ANSWERS["good"]))


def main(folder, behaviours):
    with (folder / "starts").open("a") as starts:
        starts.write(f"{os.getpid()}\n")
    count = len((folder / "starts").read_text().split())
    behaviour = behaviours[min(count, len(behaviours)) - 1]
    (folder / "environment").write_text(json.dumps(dict(os.environ)))
    if behaviour == "stillborn":
        sys.exit(3)
    sys.stdout.reconfigure(errors="surrogateescape", line_buffering=True)
    for line in sys.stdin:
        with (folder / "heard").open("a") as heard:
            heard.write(line)
        if line == "uci\n":
            print(f"id name Fake {2 if behaviour == 'upgraded' else 1}\nuciok")
        elif line == "isready\n":
            print("readyok")
        elif line.startswith("go"):
            search(behaviour)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
