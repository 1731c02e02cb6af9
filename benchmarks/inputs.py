"""Seeded data and documents."""

import random
from pathlib import Path

import numpy as np

EXAMPLES = Path(__file__).parent.parent / "examples"


def arrays(rows: int, predictors: int, places: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Normal predictors and a noisy linear response, at full precision or rounded to short decimals."""
    draw = np.random.default_rng(rows + predictors)
    x = draw.normal(5, 10, (rows, predictors))
    y = 3 + x @ draw.normal(0, 1, predictors) + draw.normal(0, 5, rows)
    return (x, y) if places is None else (x.round(places), y.round(places))


def csv_file(folder: Path, millions: int, places: int | None) -> Path:
    """A million rows of x and y, repeated."""
    path = folder / f"{millions}-{places}.csv"
    if path.exists():
        return path
    if millions == 1:
        x, y = arrays(10**6, 1, places)
        body = "".join(f"{a!r},{b!r}\n" for a, b in zip(x[:, 0].tolist(), y.tolist(), strict=True))
    else:
        body = csv_file(folder, 1, places).read_text().partition("\n")[2]
    with path.open("w") as file:
        file.writelines(["x,y\n", *[body] * millions])
    return path


def submission(seed: int) -> str:
    """The study-hours calculation on other data. Σxy is wrong, and the slip is carried to the end."""
    draw = random.Random(seed)
    x = sorted(draw.sample(range(1, 13), 7))
    y = [40 + 4 * hours + draw.randint(-6, 6) for hours in x]
    n, sum_x, sum_y, sum_xx = len(x), sum(x), sum(y), sum(hours**2 for hours in x)
    sum_xy = sum(a * b for a, b in zip(x, y, strict=True)) + draw.randint(1, 60) * 10
    top, bottom = n * sum_xy - sum_x * sum_y, n * sum_xx - sum_x**2
    slope = round(top / bottom, 2)
    intercept = round((sum_y - slope * sum_x) / n, 2)
    rows = "\n".join(f"| {a} | {b} |" for a, b in zip(x, y, strict=True))
    return f"""# Exercise {seed}: do more hours of study give a better score?

| Hours studied (x) | Exam score (y) |
| --- | --- |
{rows}

We fit the line y = β0 + β1x. First the sums:

n = {n}
Σx = {" + ".join(map(str, x))} = {sum_x}
Σy = {" + ".join(map(str, y))} = {sum_y}
Σxy = {" + ".join(f"{a}×{b}" for a, b in zip(x, y, strict=True))} = {sum_xy}
Σx² = {" + ".join(f"{a}²" for a in x)} = {sum_xx}

Then the slope and the intercept:

β1 = (nΣxy − ΣxΣy) / (nΣx² − (Σx)²)
β1 = ({n}×{sum_xy} − {sum_x}×{sum_y}) / ({n}×{sum_xx} − {sum_x}²)
β1 = ({n * sum_xy} − {sum_x * sum_y}) / ({n * sum_xx} − {sum_x**2})
β1 = {top}/{bottom} = {slope:.2f}

β0 = (Σy − β1Σx) / n
β0 = ({sum_y} − {slope:.2f}×{sum_x}) / {n} = {intercept:.2f}

For x = 5 hours the line predicts:

y = {intercept:.2f} + {slope:.2f}×5 = {intercept + slope * 5:.2f}

"""


def submissions(folder: Path, count: int) -> Path:
    path = folder / f"class-{count}"
    path.mkdir(exist_ok=True)
    for seed in range(count):
        (path / f"{seed:03}.md").write_text(submission(seed), encoding="utf-8")
    return path


def document(folder: Path, lines: int) -> Path:
    """One exercise after another, to at least so many lines."""
    count = -(-lines // submission(0).count("\n"))
    path = folder / f"document-{lines}.md"
    path.write_text("".join(map(submission, range(count))), encoding="utf-8")
    return path
