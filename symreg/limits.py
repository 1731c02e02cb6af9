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
WORD_XML_BYTES = 8_000_000  # a few hundred pages
WORD_SECONDS = 60  # for pandoc to read one Word file
HTML_TAGS = 300_000  # in a saved web page
PACKING_RATIO = 200  # the XML of real documents packs to between a fifth and a fiftieth
DENOMINATOR_DIGITS = 3_000  # enough for every fraction from 1/1 to 1/6000 in one column
COLUMNS = 5_000  # in a data table
EXERCISES = 2_000  # made in one call
SUBMISSION_SECONDS = 120.0  # of computing for one submission of many
TOKENS = 3_000  # numbers, names and signs on one side of an equation; a plain list may be longer
INLINED_NODES = 2_000  # that the author's own definitions bring into one statement
WORKED_COLUMNS = 40  # in a table on a page that is taken as its data
DEGREES_OF_FREEDOM = 10**9  # of a checked p-value or critical value; past it the tail's series would not end
MATRIX_WORK = 5_000  # entries of a computed matrix, times the numbers and signs that each rests on
