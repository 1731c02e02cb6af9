import os
import re
import signal
import sys
from pathlib import Path

import pytest

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, pipes and terminals")


@pytest.mark.parametrize(
    "arguments",
    [
        ("fit", "data.csv", "-o", "./data.csv"),
        ("fit", "data.csv", "-o", "link.txt"),
        ("fit", "data.csv", "-o", "twin.txt"),
        ("fit", "data.csv", "--plot", "link.png"),
        ("check", "right.md", "-o", "right.md"),
        ("check", "right.md", "--data", "data.csv", "-o", "data.csv"),
        ("check", ".", "-o", "wrong.md"),
    ],
)
def test_an_input_is_never_overwritten(run, folder, arguments):
    (folder / "link.txt").symlink_to("data.csv")
    (folder / "link.png").symlink_to("data.csv")
    (folder / "twin.txt").hardlink_to("data.csv")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = run(*arguments)
    assert result.exit_code == 2 and "is an input" in result.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_nor_is_a_redirected_input(start, folder):
    with (folder / "data.csv").open() as data:
        assert b"is an input" in start("fit", "-", "-o", "data.csv", stdin=data).communicate()[1]


@pytest.mark.parametrize(
    ("accident", "status"), [(OSError(28, "No space left on device"), 2), (KeyboardInterrupt(), 130)]
)
def test_a_failed_write_leaves_what_was_there(run, folder, monkeypatch, accident, status):
    def fail(*_):
        raise accident

    (folder / "fit.md").write_text("before")
    before = set(folder.iterdir())
    monkeypatch.setattr(Path, "replace", fail)
    assert run("fit", "data.csv", "-o", "fit.md").exit_code == status
    assert set(folder.iterdir()) == before and (folder / "fit.md").read_text() == "before"


def test_a_missing_folder_is_named(run):
    result = run("fit", "data.csv", "-o", "absent/fit.md")
    assert result.exit_code == 2 and "absent/fit.md" in result.stderr


@posix
def test_a_replaced_file_keeps_its_permissions(run, folder):
    (folder / "marks.csv").touch(0o600)
    run("fit", "data.csv", "-o", "marks.csv")
    assert (folder / "marks.csv").stat().st_mode & 0o777 == 0o600 and (folder / "marks.csv").read_text()


def test_pdf_without_the_extra_says_how_to_get_it(run, monkeypatch):
    monkeypatch.delitem(sys.modules, "symreg.rendering.writers.pandoc", raising=False)
    monkeypatch.setitem(sys.modules, "pypandoc", None)
    result = run("fit", "data.csv", "-o", "fit.pdf")
    assert result.exit_code == 2 and "[documents]" in result.stderr


@pytest.mark.parametrize(
    "arguments", [("check", "\x1b[2J.md"), ("fit", "data.csv", "\x1b[2J"), ("fit", "data.csv", "--x", "\x1b[2J")]
)
def test_complaints_hold_no_escapes(run, arguments):
    result = run(*arguments, color=True)
    assert result.exit_code == 2 and "\x1b" not in result.stderr


@posix
@pytest.mark.parametrize("arguments", [("fit", "data.csv"), ("--help",)])
def test_a_closed_pipe_ends_quietly(start, arguments):
    process = start(*arguments)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


@posix
def test_a_closed_input_is_empty(start):
    process = start("fit", "-", preexec_fn=lambda: os.close(0))
    assert (process.communicate()[1], process.returncode) == (b"symreg: The file has no rows of data.\n", 2)


@posix
def test_an_interrupt_ends_quietly(start):
    process = start("check", "-", stdin=-1, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    process.stdin.write(b"\n" * 200_000)  # more than a pipe holds, so this returns once symreg is reading
    process.stdin.flush()
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"symreg: interrupted\n", 130)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_console_without_unicode_gets_mathematics_spelled_out(start, encoding):
    process = start("fit", "data.csv", environment={"PYTHONIOENCODING": encoding})
    shown, complaints = process.communicate()
    assert (process.returncode, complaints) == (0, b"")
    assert b"Sum xy" in shown and b"?" not in shown


@posix
def test_a_terminal_gets_colour_and_a_progress_bar(start):
    import pty

    screen, terminal = pty.openpty()
    process = start("check", "right.md", "wrong.md", stdout=terminal, stderr=terminal, environment={"TERM": "xterm"})
    os.close(terminal)
    shown = b""
    with open(screen, "rb", buffering=0) as reader, pytest.raises((OSError, EOFError)):
        while chunk := reader.read(4096):
            shown += chunk
        raise EOFError
    assert process.wait() == 1 and b"Checking" in shown and b"\x1b[1;31mslip" in shown


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        (("--help",), {"sympy", "flint"}),
        (("fit", "data.csv"), set()),
        (("check", "wrong.md"), set()),
        (("derive",), set()),
    ],
)
def test_nothing_loads_a_library_that_it_does_not_use(start, arguments, unused):
    imports = start(*arguments, python=("-X", "importtime")).communicate()[1].decode()
    loaded = set(re.findall(r"\| +(\w+)$", imports, re.MULTILINE))
    assert "click" in loaded
    assert not loaded & {*unused, "numpy", "matplotlib", "rich", "pypandoc", "typst", "latex2mathml", "openpyxl"}
