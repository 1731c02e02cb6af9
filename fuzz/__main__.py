"""Coverage-guided fuzzing: python -m fuzz table|source|check [CORPUS_FOLDER | libFuzzer options]..."""

import importlib
import logging
import pkgutil
import sys
import tempfile
from pathlib import Path

import atheris

SECONDS = 10  # for one input, with every branch being counted; any longer is a hang


def main() -> None:
    with atheris.instrument_imports(include=["symreg"]):
        import symreg

        # symreg imports its parts late, when they could no longer be instrumented.
        for module in pkgutil.walk_packages(symreg.__path__, "symreg."):
            if not module.name.startswith(("symreg.cli", "symreg.__main__", "symreg.rendering")):
                importlib.import_module(module.name)
    from fuzz.targets import TARGETS

    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(__doc__)
    logging.disable()  # of a warning for each input that is not text
    target = TARGETS[sys.argv[1]]
    folder = Path(tempfile.mkdtemp(prefix="symreg-fuzz-"))
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(target.seeds):
        (corpus / str(number)).write_bytes(seed.encode())
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in target.words)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    options = [f"-dict={folder / 'words'}", f"-artifact_prefix={folder}/", f"-timeout={SECONDS}", "-rss_limit_mb=1000"]
    atheris.Setup([sys.argv[0], *options, *sys.argv[2:], str(corpus)], target.run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
