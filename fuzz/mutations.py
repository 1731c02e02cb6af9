"""Changes that leave a text nearly well formed. Random bytes seldom get past the readers to the checker."""

import re
from collections.abc import Sequence
from random import Random

_TOKEN = re.compile(r"\\[a-zA-Z]+|\d+\.?\d*|[A-Za-z]+|.", re.DOTALL)
_NUMBER = re.compile(r"\d+\.?\d*")
_EXTREMES = ["0", "1", "2", "-1", "0.0", "30", "999", "1e9", "1e300", "1e-300", "55^10", "9" * 400, "1/3", "(1, 2)"]


def mutated(text: str, seeds: Sequence[str], words: Sequence[str], draw: Random) -> str:
    """A few lines, sides of equations, numbers or tokens are dropped, repeated, or taken from another seed."""
    lines = text.split("\n")
    for _ in range(draw.choice([1, 1, 2, 4])):
        k, borrowed = draw.randrange(len(lines)), draw.choice(draw.choice(seeds).split("\n"))
        match draw.randrange(8):
            case 0:
                lines[k] = ""
            case 1:
                lines.insert(k, draw.choice([borrowed, *lines]))
            case 2:
                lines[k] = "=".join(_replaced(lines[k].split("="), borrowed.split("="), draw))
            case 3:
                lines = _with_another_number("\n".join(lines), draw).split("\n")
            case 4:
                lines[k] = _with_another_number(lines[k], draw)
            case _:
                others = draw.choice([[""], words, _TOKEN.findall(borrowed)])
                lines[k] = "".join(_replaced(_TOKEN.findall(lines[k]), others, draw))
    return "\n".join(lines)


def _replaced(parts: list[str], others: Sequence[str], draw: Random) -> list[str]:
    start = draw.randrange(len(parts) + 1)
    return [*parts[:start], draw.choice(others or [""]), *parts[start + draw.choice([0, 1, 1, 3]) :]]


def _with_another_number(text: str, draw: Random) -> str:
    old, new = draw.choice(_NUMBER.findall(text) or [""]), draw.choice(_EXTREMES)
    return _NUMBER.sub(lambda number: new if number[0] == old else number[0], text)
