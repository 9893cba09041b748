import time

import psutil


def _is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until_gone(processes, seconds=30):
    """Returns those that still run after that time."""
    deadline = time.monotonic() + seconds
    while (running := list(filter(_is_running, processes))) and time.monotonic() < deadline:
        time.sleep(0.05)
    return running
