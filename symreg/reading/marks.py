"""The characters that stand for markup once a page is flattened."""

OPEN, CLOSE = "⟦", "⟧"  # round mathematics that the author delimited
TEXT, END_TEXT = "⟪", "⟫"  # round words inside mathematics
MATRIX, END_MATRIX = "⦃", "⦄"
ROW = "⏎"  # TeX's row break
STROKE = "∣"  # a | inside mathematics, which parts no table cells
GAP = "␣"  # a wide space, which separates two statements
GLUE = "\u2063"  # separates two tokens without being a space
HEADING = "␁"
ITEM = "␂"  # a bullet or a list number
FRACTION = "⨸"  # TeX's \frac
MEAN = "⎴"  # a bar over more than one letter
UNSEEN = OPEN + CLOSE + TEXT + END_TEXT + GLUE
BAR, HAT = "\u0304", "\u0302"
