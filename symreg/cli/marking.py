"""Finding a class's files and checking each, so that no one of them can stop the rest."""

import gc
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

import symreg
from symreg import limits
from symreg.cli.output import explain, progress
from symreg.errors import InputError
from symreg.reading.files import SUFFIXES, read_source
from symreg.rendering.views.marking import Submission

Data = Mapping[str, tuple[Fraction, ...]] | None

# What file managers, archivers and word processors leave in a folder.
_LITTER = re.compile(r"\.|~\$|__MACOSX$|__pycache__$|Thumbs\.db$|desktop\.ini$")
_WORTH_WORKERS = 0.25  # seconds of work still to do


class _OutOfTime(BaseException):
    """Not an Exception, so that nothing on the way takes it for a claim that could not be decided."""


def submitted(arguments: Sequence[str], data: str | None) -> list[str]:
    """The files named, with each folder replaced by the files in and below it, except for the data table."""
    paths = []
    for argument in arguments:
        if os.path.isdir(argument):
            found = _files_in(argument)
            paths += [path for path in found if not data or os.path.realpath(path) != os.path.realpath(data)] or [
                argument
            ]
        else:
            paths.append(argument)
    return paths


def _files_in(folder: str) -> Iterator[str]:
    try:
        entries = [entry for entry in os.scandir(folder) if not _LITTER.match(entry.name)]
    except OSError:
        entries = []
    pages = {Path(entry.name).stem for entry in entries if Path(entry.name).suffix.lower() in SUFFIXES}
    for entry in sorted(entries, key=lambda entry: _natural(entry.name)):
        name = Path(entry.name)
        by_product = name.stem in pages if name.suffix else name.stem.endswith("_files") and name.stem[:-6] in pages
        if by_product and name.suffix.lower() not in SUFFIXES:  # work.pdf beside work.tex, or a saved page's pictures
            continue
        if entry.is_dir(follow_symlinks=False):
            # A student's empty folder is a missing submission, and gets its row.
            yield from list(_files_in(entry.path)) or [entry.path]
        elif entry.is_file() or entry.is_symlink():
            yield entry.path


def _natural(name: str) -> list[str | int]:
    """Orders student-2 before student-10."""
    return [int(part) if k % 2 else part for k, part in enumerate(re.split("([0-9]+)", name.casefold()))]


def check_file(path: str, data: Data) -> Submission:
    try:
        if Path(path).is_dir():
            raise InputError("no files could be read in this folder")
        source = read_source(path)
        if not source.text.strip():
            raise InputError("it is empty")
        return replace(Submission.of(symreg.check(source, data=data)), name=path)
    except Exception as error:
        return Submission(path, error=explain(error).removeprefix(f"{path}: "))


def _check_in_time(path: str, data: Data) -> Submission:
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        return check_file(path, data)

    def give_up(*_: object) -> None:
        raise _OutOfTime

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, limits.SUBMISSION_SECONDS)
    try:
        return check_file(path, data)
    except _OutOfTime:
        return Submission(
            path, error=f"it was not finished after {limits.SUBMISSION_SECONDS:g} seconds; check it by itself"
        )
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def mark(paths: Sequence[str], data: Data) -> tuple[Submission, ...]:
    """A submission for each path, in order."""
    if len(paths) == 1:
        return (check_file(paths[0], data),)
    submissions = []
    with progress(len(paths), "Checking") as advance:
        for submission in _checked(paths, data):
            submissions.append(submission)
            advance(1)
    return tuple(submissions)


def _checked(paths: Sequence[str], data: Data) -> Iterator[Submission]:
    """The first files load the libraries and fill the caches, which forked workers then share for nothing."""
    # Only on Linux is forking safe, and a worker that starts afresh costs more than it saves.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" and "-" not in paths else 1
    for done, path in enumerate(paths, 1):
        started = time.perf_counter()
        yield _check_in_time(path, data)
        left = len(paths) - done
        if cores > 1 and done > 1 and left > 1 and left * (time.perf_counter() - started) > _WORTH_WORKERS:
            yield from _in_workers(paths[done:], data, min(cores, left))
            return


def _in_workers(paths: Sequence[str], data: Data, workers: int) -> Iterator[Submission]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    gc.freeze()  # a collection would otherwise copy every shared page into each worker
    done, alone = 0, False
    while done < len(paths):
        batch = paths[done : done + 1] if alone else paths[done:]
        pool = ProcessPoolExecutor(1 if alone else workers, get_context("fork"), _end_quietly_on_interrupt)
        try:
            for submission in pool.map(partial(_check_in_time, data=data), batch):
                done += 1
                yield submission
            alone = False
        except BrokenProcessPool:
            # Some file killed its worker. The next is tried alone, to learn whether it was that one.
            if alone:
                yield Submission(paths[done], error="checking it used too much memory, or crashed")
                done += 1
            alone = not alone
        finally:
            pool.shutdown(cancel_futures=True)


def _end_quietly_on_interrupt() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
