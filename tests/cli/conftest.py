import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from symreg.cli import main

DATA = "Hours,Score\n1,50\n2,55\n3,65\n4,70\n5,75\n6,85\n7,90\n"
RIGHT = """| x | y |
|---|---|
| 1 | 2 |
| 2 | 4 |
| 3 | 9 |

Σx = 6
Σy = 15
Σxy = 37
slope = 3.5
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A working folder with a data table, a right page and a wrong one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SYMREG_DEBUG", raising=False)
    for name, text in {"data.csv": DATA, "right.md": RIGHT, "wrong.md": RIGHT.replace("37", "73")}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


@pytest.fixture
def run():
    return lambda *arguments, **keywords: CliRunner().invoke(main, arguments, **keywords)


@pytest.fixture
def start():
    """The command as a process of its own."""

    def started(*arguments, python=(), environment=(), **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        command = [sys.executable, *python, "-m", "symreg", *arguments]
        return subprocess.Popen(command, env=os.environ | dict(environment), **streams)

    return started
