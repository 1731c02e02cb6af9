"""How much input is accepted. Each limit lies well above what a course or an article brings."""

FILE_BYTES = 20_000_000  # a worked calculation as saved, pictures included; data tables stream and have no such limit
UNPACKED_BYTES = 200_000_000  # the contents of a Word or Excel file
DOCUMENT_CHARACTERS = 1_000_000
LINE_CHARACTERS = 20_000
NESTING = 40  # brackets inside brackets
DIGITS = 1_000  # in one written number
EXPONENT = 1_000  # of ten in a written number, and of any power
DEGREE = 30  # of a fitted polynomial
EXPANDED_TERMS = 2_000  # in a symbolic expansion
SHOWN_DIGITS = 1_000  # asked for with --digits
