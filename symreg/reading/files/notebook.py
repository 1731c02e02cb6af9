"""The Markdown cells of a Jupyter notebook. Code is neither read nor run."""

import json
import re

from symreg.reading.files.opening import damaged, limit_text
from symreg.reading.source import without_pictures


def notebook_lines(text: str) -> list[tuple[str, str]]:
    """Each line with its place. Cells are counted from the top, code cells included."""
    lines, characters = [], 0
    with damaged("Jupyter notebook"):
        notebook = json.loads(text)
        for number, cell in enumerate(notebook.get("worksheets", [notebook])[0]["cells"], 1):
            if cell["cell_type"] == "markdown":
                # JSON can spell half a surrogate pair, which no terminal or file accepts.
                source = "".join(cell["source"]).encode(errors="replace").decode()
                source = without_pictures(source)
                limit_text(characters := characters + len(source) + 1)
                for row, line in enumerate(re.split(r"\r\n?|\n", source), 1):
                    lines.append((f"cell {number}, line {row}", line))
                lines.append((f"cell {number}", ""))
    return lines
