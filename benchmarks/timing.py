"""Timing two pieces of work in turn, so that a busy moment costs both alike."""

import os
import pty
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from statistics import median
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0


Work = Callable[[], Cost]

# A child's peak memory starts from its parent's, so each command is started by a small process of its own.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - start, usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
_SHORTEST = 0.05  # seconds; quicker calls are timed in batches


def call(function: Callable[[], object]) -> Work:
    """A call in this process."""

    def run() -> Cost:
        start, count = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - start) < _SHORTEST:
            function()
            count += 1
        return Cost(elapsed / count)

    return run


def process(*arguments: object, status: int = 0, terminal: bool = False) -> Work:
    """A whole Python process, which must end with `status`. With `terminal`, standard error is one."""
    command = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    # An installed package has its bytecode compiled; the first, untimed run does that for a checkout.
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}

    def run() -> Cost:
        screen, errors = pty.openpty() if terminal else (None, subprocess.PIPE)
        if screen is not None:
            threading.Thread(target=_drain, args=[screen]).start()
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=errors, env=environment | {"TERM": "xterm"})
        if screen is not None:
            os.close(errors)
        seconds, peak, code = done.stdout.split()
        if int(code) != status:
            raise RuntimeError(f"status {int(code)} from {arguments[:4]}: {(done.stderr or b'').decode()[-300:]}")
        return Cost(float(seconds), int(peak) * _RSS_UNIT / 1e6)

    return run


def _drain(screen: int) -> None:
    with suppress(OSError), open(screen, "rb") as stream:
        while stream.read(4096):
            pass


def alternate(works: list[Work], rounds: int, patience: float) -> list[list[Cost]]:
    """The costs of each work, round by round. One that takes over `patience` seconds is measured by its first run."""
    first = [work() for work in works]
    costs: list[list[Cost]] = [[] for _ in works]
    for _ in range(rounds):
        for work, warming, found in zip(works, first, costs, strict=True):
            found.append(warming if warming.seconds > patience else work())
    return costs


def middle(costs: list[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


def ratio(ours: list[Cost], theirs: list[Cost], field: str) -> float:
    return median(getattr(a, field) / getattr(b, field) for a, b in zip(ours, theirs, strict=True))
