"""Coverage-guided fuzzing with atheris."""

import importlib
import logging
import multiprocessing
import pkgutil
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import atheris
import click

from fuzz.mutations import mutated
from fuzz.targets import TARGETS

OPTIONS = ["-runs=25000", "-timeout=10", "-rss_limit_mb=1500", "-max_len=4096", "-len_control=0"]


@click.command()
@click.argument("name", type=click.Choice(list(TARGETS)))
@click.option("--minutes", default=10, show_default=True)
@click.option("--folder", type=Path, help="Where the corpus and any failing input are kept [default: a new one].")
def main(name: str, minutes: int, folder: Path | None) -> None:
    """Fuzz one target, and stop at the first crash or hang."""
    folder = folder or Path(tempfile.mkdtemp(prefix="symreg-fuzz-"))
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(TARGETS[name].seeds):
        (folder / "corpus" / str(number)).write_bytes(seed.encode())
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in TARGETS[name].words)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    # Under atheris memory grows with every input, so a process stops after so many.
    end = time.monotonic() + 60 * minutes
    while (seconds := int(end - time.monotonic())) > 0:
        worker = multiprocessing.get_context("fork").Process(target=fuzz, args=(name, folder, seconds))
        worker.start()
        worker.join()
        if worker.exitcode:
            sys.exit(f"The failing input is in {folder}.")
    click.echo(f"No crash or hang in {minutes} minutes.")


def fuzz(name: str, folder: Path, seconds: int) -> None:
    logging.disable()  # of a warning for each input that is not text
    for loaded in [module for module in sys.modules if module.startswith(("symreg", "fuzz.targets"))]:
        del sys.modules[loaded]
    with atheris.instrument_imports(include=["symreg"]):
        # symreg imports its parts late, when they could no longer be instrumented.
        for module in pkgutil.walk_packages(importlib.import_module("symreg").__path__, "symreg."):
            if module.name.startswith("symreg.reading") or (name == "check" and "symreg.checking" in module.name):
                importlib.import_module(module.name)
    target = importlib.import_module("fuzz.targets").TARGETS[name]

    def run(data: bytes) -> None:
        try:
            target.run(data)
        except Exception:  # libFuzzer does not save the input when a worker process exits
            (folder / "crash").write_bytes(data)
            raise

    def mutate(data: bytes, room: int, seed: int) -> bytes:
        if seed % 4 == 0:
            return atheris.Mutate(data, room)
        return mutated(data.decode(errors="ignore"), target.seeds, target.words, Random(seed)).encode()[:room]

    files = [f"-dict={folder / 'words'}", f"-artifact_prefix={folder}/", str(folder / "corpus")]
    atheris.Setup([sys.argv[0], *OPTIONS, f"-max_total_time={seconds}", *files], run, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(prog_name="python -m fuzz")
