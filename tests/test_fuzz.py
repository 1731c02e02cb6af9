"""The fuzzing targets on seeded mutations, without atheris."""

import random

import pytest

from fuzz.targets import TARGETS

ROUNDS = {"table": 1000, "source": 500, "check": 100}


def mutated(text, words, draw):
    for _ in range(draw.randint(1, 4)):
        start, other = draw.randrange(len(text) + 1), draw.randrange(len(text) + 1)
        insertion = draw.choice(["", draw.choice(words), text[other : other + 12], str(draw.randrange(10))])
        text = text[:start] + insertion + text[start + draw.choice([0, 1, 5]) :]
    return text


@pytest.mark.parametrize("name", TARGETS)
def test_mutated_input_gives_a_result_or_a_clear_error(name):
    target, draw = TARGETS[name], random.Random(name)
    for _ in range(ROUNDS[name]):
        text = mutated(draw.choice(target.seeds), target.words, draw)
        try:
            target.run(text.encode())
        except Exception as error:
            pytest.fail(f"{error!r} on {text!r}")
