"""Small data sets that are pleasant by hand: whole means, coefficients with one decimal, and some scatter."""

from dataclasses import dataclass
from fractions import Fraction

from symreg.teaching.chance import Chance

# The fit is clearly worth making, and clearly not perfect.
_R_SQUARED = Fraction(7, 10), Fraction(98, 100)


@dataclass(frozen=True)
class Setting:
    """What was measured, and the values that are believable for it."""

    story: str
    predictor: str
    response: str
    xs: range
    ys: range
    rising: bool


# fmt: off
SETTINGS = (
    Setting("A teacher asks some students how long they revised for a test.",
            "revision time in hours", "test mark", range(1, 13), range(30, 96), True),
    Setting("A dealer lists used cars of one model.",
            "age in years", "price in hundreds", range(1, 13), range(20, 91), False),
    Setting("A gardener gives each tomato plant a different amount of feed.",
            "feed in spoonfuls", "number of tomatoes", range(1, 11), range(8, 46), True),
    Setting("A kiosk notes the noon temperature and its sales of hot drinks.",
            "temperature", "number of drinks sold", range(2, 16), range(12, 71), False),
    Setting("A courier times some deliveries.",
            "distance in kilometres", "time in minutes", range(2, 15), range(8, 56), True),
    Setting("A typing school tests its pupils.",
            "practice in weeks", "number of mistakes", range(1, 12), range(3, 41), False),
    Setting("A laboratory hangs loads from a spring.",
            "load in kilograms", "length in centimetres", range(1, 11), range(14, 51), True),
    Setting("A shop varies how often it advertises in a week.",
            "number of adverts", "number of orders", range(1, 13), range(15, 81), True),
)
# fmt: on


@dataclass(frozen=True)
class Sample:
    setting: Setting
    x: tuple[int, ...]
    y: tuple[int, ...]
    x0: int  # where to predict: inside the data's range, but neither a data point nor the mean


def draw(chance: Chance) -> Sample:
    """Scatter points about a line until they happen to be friendly."""
    setting, n = chance.choice(SETTINGS), chance.between(5, 7)
    while True:
        x = sorted(chance.shuffled(setting.xs)[:n])
        gaps = [value for value in range(x[0], x[-1]) if value not in x and value * n != sum(x)]
        if sum(x) % n or not gaps:
            continue
        for _ in range(20):
            y = _scatter(chance, setting, x)
            if all(value in setting.ys for value in y) and _is_friendly(x, y):
                return Sample(setting, tuple(x), tuple(y), chance.choice(gaps))


def _scatter(chance: Chance, setting: Setting, x: list[int]) -> list[int]:
    """Values of y with a whole mean."""
    span = len(setting.ys)
    rise = chance.between(span // 2, span * 4 // 5)
    low, noise = setting.ys.start + chance.between(0, span - rise), max(2, span // 10)
    along = [value - x[0] if setting.rising else x[-1] - value for value in x]
    y = [low + rise * step // (x[-1] - x[0]) + chance.between(-noise, noise) for step in along]
    for row in chance.shuffled(range(len(y)))[: sum(y) % len(y)]:
        y[row] -= 1
    return y


def _is_friendly(x: list[int], y: list[int]) -> bool:
    mean_x, mean_y = sum(x) // len(x), sum(y) // len(y)
    sxx, syy = sum((a - mean_x) ** 2 for a in x), sum((b - mean_y) ** 2 for b in y)
    sxy = sum((a - mean_x) * (b - mean_y) for a, b in zip(x, y, strict=True))
    if 10 * sxy % sxx or not syy:
        return False
    slope = Fraction(sxy, sxx)
    intercept = mean_y - slope * mean_x
    # A slope of 1, or an intercept of 0 or equal to the slope, would let a wrong method reach the right answer.
    distinct = abs(slope) != 1 and intercept > 0 and intercept != slope
    return distinct and _R_SQUARED[0] <= Fraction(sxy**2, sxx * syy) <= _R_SQUARED[1]
