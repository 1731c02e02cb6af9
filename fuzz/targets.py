"""What is fuzzed. Any bytes must give a result or an InputError, and nothing else."""

import io
import re
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import symreg
from symreg import InputError
from symreg.reading.data import TableOptions, delimited
from symreg.reading.data import table as tables
from symreg.reading.files import read_source

ROOT = Path(__file__).parent.parent


class Target(NamedTuple):
    run: Callable[[bytes], None]
    seeds: list[str]
    words: list[str]  # worth inserting


def table(data: bytes) -> None:
    """The fast and the plain reader must also agree. The length of the input picks the options."""
    options = [
        TableOptions(),
        TableOptions(drop_missing=True),
        TableOptions(drop_missing=True, x=("1",), y="2", last_row="total"),
        TableOptions(y="y", decimal="comma", header=True),
        TableOptions(drop_missing=True, weights="3", delimiter=" ", header=False),
    ][len(data) % 5]
    if data.startswith(b"<row"):
        _outcome(_workbook(data), options, False)
    else:
        plain, fast = (_outcome(data, options, fast) for fast in (False, True))
        assert plain == fast, (plain, fast)


def _outcome(data: bytes, options: TableOptions, fast: bool) -> object:
    with patch.object(tables, "FAST_FROM", 0 if fast else 2**62), patch.object(delimited, "CHUNK", 64):
        try:
            reader = tables.TableReader(io.BytesIO(data), options)
            rows = [row for block in reader.blocks() for row in zip(*(c.fractions() for c in block), strict=True)]
        except InputError as error:
            return str(error)
    return reader.x, reader.y, rows, reader.notes


def _workbook(rows: bytes) -> bytes:
    """The smallest workbook around a sheet's rows, since no mutation would get past a zip file's checksums."""
    site = "http://schemas.openxmlformats.org"
    main, links = f'xmlns="{site}/spreadsheetml/2006/main"', f"{site}/officeDocument/2006/relationships"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{site}/package/2006/content-types"><Override PartName="/xl/workbook.xml" '
            'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/></Types>',
        )
        archive.writestr(
            "xl/workbook.xml",
            f'<workbook {main} xmlns:r="{links}"><sheets><sheet name="S" sheetId="1" r:id="a"/></sheets></workbook>',
        )
        archive.writestr(
            "xl/_rels/workbook.xml.rels",
            f'<Relationships xmlns="{site}/package/2006/relationships">'
            f'<Relationship Id="a" Type="{links}/worksheet" Target="sheet.xml"/></Relationships>',
        )
        archive.writestr("xl/sheet.xml", f"<worksheet {main}><sheetData>".encode() + rows + b"</sheetData></worksheet>")
    return file.getvalue()


def source(data: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder, suppress(InputError):
        (path := Path(folder, "work.txt")).write_bytes(data)
        found = read_source(path)
        assert found.text.encode().count(b"\n") + 1 == len(found.places or found.lines)


def check(data: bytes) -> None:
    """Each finding must also lie within the text, and the report must print."""
    text = data.decode(errors="ignore")
    try:
        report = symreg.check(text)
    except InputError:
        return
    lines = text.count("\n") + text.count("\r") + 1
    assert all(1 <= finding.span.line <= finding.span.end_line <= lines for finding in report.findings)
    assert str(report)


def _calculations() -> list[str]:
    """The examples, and the pages of the checker's tests without their expected verdicts."""
    tests = ROOT / "tests" / "checking"
    files = [*ROOT.glob("examples/*.md"), *tests.glob("worked/*.[mt]*"), *tests.glob("pages/*.txt")]
    text = "\n== \n".join(path.read_text(encoding="utf-8") for path in sorted(files))
    text = re.sub(" ⇒ .*", "", text).replace("@data", "x: 1, 2, 3, 4, 5, 6\ny: 3, 5, 4, 8, 9, 13")
    return [page for page in re.split("\n== .*\n", f"\n{text}") if page]


TARGETS = {
    "table": Target(
        table,
        [
            "x,y\n1,50\n2,55.5\n3,-6.5e1\n4,70\n10,110.5\n",
            'Results\n\nName,x,y\n"Lee, Ann",1/3,"$1,200.50"\nBob,2,NA\nCy,−3,(7)\nTotal,0,0\nSource: a class\n',
            "sep=;\r\nx;y;w\r\n(h);(%);(kg)\r\n1,5;1.050,5 %;1\r\n2;55 %;2\r\n",
            "| x | y |\n|---|--:|\n| 1 | 2 |\n| 3 | 0.30000000000000004 |\n",
            "   Hours studied  y\n0  1.5  9223372036854775807\n1  2.5  -7\n2  1e-3  8\n",
            "x\t1\t2\t3\ny\t5\t7\t8\n",
            "Term,x,y\n,($000),(000)\nSum,1,5\nB,2,7\nNorth total,3,12\nC,4,9\nN,3,3\nMean,2.3,7\nMax,4,9\n",
            "x    y\n2018/19    1 200\n3    2 500\nSource: a class, 2019\n",
            "## x & y \\\\ \\hline\n## [1 & 2½] \\\\\n## 3 & $(4) \\\\\n",
            '<row r="1"><c t="inlineStr"><is><t>x</t></is></c><c t="str"><v>y</v></c></row><row><c><v>1.5</v></c>'
            '<c><v>2</v></c></row><row r="4"><c r="A4"><v>3</v></c><c t="e"><v>#N/A</v></c></row>',
        ],
        [*',;\t|" \n\r%$€−/Σ#', "Total", "Mean", "NA", "e-9", "1,234", "1.234", "×10^", "---", "1e999", "9" * 20, "id"],
    ),
    "source": Target(
        source,
        [
            "<html><h1>a</h1><ol start=2><li>x<sup>2</sup><sub>i</sub></ol><pre>1\n2</pre><img class=tex alt=x>"
            "<table><tr><td rowspan=2>1<td colspan=2>2<tr><td>3</table><script type=math/tex>b</script>",
            "<html><math display=block><mfrac><mn>1</mn><msqrt><mi>x</mi></msqrt></mfrac><mover><mi>y</mi><mo>^</mo>"
            "</mover><mo>[</mo><mtable><mtr><mtd><mn>1</mn></mtd></mtr></mtable><mo>]</mo></math>",
            '<html><style>.a{vertical-align:super}</style><span class="a" style="font-family:Symbol">S</span>',
            "Content-Type: multipart/related; boundary=B\n\n--B\nContent-Type: text/html\n\n<html><p>b = 2\n--B--",
            '{"cells": [{"cell_type": "markdown", "source": ["a\\n", "b"]}]}',
        ],
        [f"<{name}>" for name in ("mfenced", "msubsup", "mroot", "mjx-container", "caption", "br", "a", "table")]
        + ["&#13;", "&#10;", "&#xd800;", "<?x?>", "<![CDATA[", "\\ud800"],
    ),
    "check": Target(
        check,
        [
            *_calculations(),
            "x: 1, 2, 3\ny: 2, 4, 7\nx̄ = 6/3 = 2\nSxy = 5, Sxx = 2\nb = Sxy/Sxx = 2.5\n"
            "r = 5/√(2×12.67) ≈ 0.99\nR² = 98.7%",
            "$$S = \\sum_{i=1}^n (y_i - a - b x_i)^2$$\n"
            "$$\\frac{\\partial S}{\\partial a} = -2\\sum (y_i - a - b x_i) = 0$$",
            "X = \\begin{bmatrix} 1 & 1 \\\\ 1 & 2 \\end{bmatrix}\n\\det(X^T X) = 1\n(X^T X)^{-1} = [[5, -3], [-3, 2]]",
            "n = 10, Σx = 55, Σy = 60, Σxy = 400, Σx² = 385, Σy² = 450\nt = 0.85/0.12 = 7.07 > 2.306, so p < 0.05",
        ],
        [
            *"=≈()[]{}^_/×·Σ√²|$\n%<±λβ∂X",
            *("\\frac", "\\sum", "\\sqrt", "\\bar", "\\hat", "ln", "exp", "slope"),
            *("9^9", "^30", "^T", "^{-1}", "1e999", "/0", "[[1,2],[3,4]]"),
        ],
    ),
}
