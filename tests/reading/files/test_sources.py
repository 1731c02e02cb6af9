import io
import json
import sys
import unicodedata
import zipfile

import pytest

from symreg import InputError, check
from symreg.reading.files import read_source

TEXT = "Σxy = 2·50 + x̄²\n\n  b = −1,5\f\u2028\n"


@pytest.fixture
def read(tmp_path):
    def read(contents, name="work.txt"):
        (tmp_path / name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return read_source(tmp_path / name)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_keeps_its_line_numbers(read, encoding, end):
    source = read(TEXT.replace("\n", end).encode(encoding))
    assert (source.text, source.place(3)) == (TEXT, "line 3")


def test_a_windows_code_page(read):
    assert read("x² × 3 – 1".encode("cp1252")).text == "x² × 3 – 1"


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert read_source("-").text == TEXT


@pytest.mark.parametrize("name", ["work.IPYNB", "work.txt"])
def test_a_notebook_gives_its_markdown_cells(read, name):
    cells = [
        {"cell_type": "markdown", "source": ["# Slope\n", "$b = 2$"]},
        {"cell_type": "code", "source": ["b = 3"], "outputs": []},
        {"cell_type": "markdown", "source": "a = 1 \ud83d"},
    ]
    source = read(json.dumps({"cells": cells}), name)
    assert source.lines == ("# Slope", "$b = 2$", "", "a = 1 ?", "")
    assert (source.place(2), source.place(4)) == ("cell 1, line 2", "cell 3, line 1")


@pytest.mark.parametrize(
    ("contents", "name", "advice"),
    [
        (b"%PDF-1.7\n", "work.txt", "PDF.*copy its text"),
        (b"\x89PNG\r\n", "work.png", "picture.*Type"),
        (b"\xff\xd8\xff\xe0", "work.docx", "picture"),
        (b"\xd0\xcf\x11\xe0", "work.doc", r"\.docx"),
        (b"{\\rtf1", "work.rtf", "Rich Text"),
        (b"PK\x03\x04", "work.docx", "damaged"),
        (b'{"cells": [3]}', "work.ipynb", "notebook"),
        (b"[" * 100_000, "work.ipynb", "notebook"),
        (b'<span class="katex"><span class="katex-html">b=2</span></span>', "work.html", "only as drawings"),
        (b"<mjx-container><svg></svg></mjx-container>", "work.html", "only as drawings"),
        (b"Content-Type: multipart/related\n\nb = 2", "work.mhtml", "damaged"),
    ],
    ids=range(11),
)
def test_what_cannot_be_read_gets_advice(read, contents, name, advice):
    with pytest.raises(InputError, match=advice):
        read(contents, name)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent"):
        read_source(tmp_path / "absent.md")


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        (
            "<p>x<sup>2</sup>, b<sub>1</sub>,\n S<sub>xy</sub>, e<sup>2<i>x</i></sup> &lt; 3",
            ["x², b₁, S_{xy}, e^{2x} < 3"],
        ),
        ("<p>the 1<sup>st</sup> is 2<sup><a href='#n'>3</a></sup>", ["the 1st is 2"]),
        ("<p>a = 1<br>b = 2<p>c = <s>4</s>3", ["a = 1", "b = 2", "c = 3"]),
        ("<h2>Slope</h2><ol start=3><li><p>b = 2<li>a = 1</ol>", ["## Slope", "3. b = 2", "4. a = 1"]),
        ("<pre>x   y\n1   2</pre>", ["x   y", "1   2"]),
        ("<style>p{a:1}</style><script>b = 9</script><nav>1 = 2</nav><!-- 3 = 4 --><p hidden>5</p><p>b = 2", ["b = 2"]),
        ("<p>a = 1</p></body></html><p>b = 2</p>", ["a = 1", "b = 2"]),
        ("<p><span style='text-decoration: overline'>x</span> = 4", [r"\bar{x} = 4"]),
        (r"<p>so \(b = 2\) and $a = 1$", [r"so \(b = 2\) and $a = 1$"]),
        (
            '<span class="katex"><span class="katex-mathml"><math><semantics><mi>b</mi><annotation '
            'encoding="application/x-tex">\\frac{1}{2}</annotation></semantics></math></span>'
            '<span class="katex-html">21</span></span>',
            [r"$\frac{1}{2}$"],
        ),
        (
            '<span class="MathJax_Preview">b2</span><span class="MathJax"><math><mi>b</mi></math></span>'
            '<script type="math/tex; mode=display">b^2 < 3</script>',
            ["$$b^2 < 3$$"],
        ),
        (
            "<mjx-container><mjx-math>x</mjx-math><math><msqrt><mn>2</mn></msqrt></math></mjx-container>",
            [r"$\sqrt{2}$"],
        ),
        ('<mjx-container><mjx-math data-latex="x^2"></mjx-math></mjx-container>', ["$x^2$"]),
        (
            '<span class="mwe-math-mathml-inline" style="display: none;"><math alttext="{\\displaystyle b=2}"></math>'
            '</span><img class="mwe-math-fallback-image-inline" alt="b=2">',
            ["$b=2$"],
        ),
        ('<img class="latex" alt="b = 2"> <img src="plot.png" alt="b = 3">', ["$b = 2$  (picture)"]),
        (
            "<math><mover><mi>𝑦</mi><mo>^</mo></mover><mo>=</mo><mfrac><mrow><mo>∑</mo><msubsup><mi>x</mi><mi>i</mi>"
            "<mn>2</mn></msubsup></mrow><mi>SSE</mi></mfrac></math>",
            [r"$\hat{y} = \frac{\sum x_{i}^{2}}{\text{SSE}}$"],
        ),
        (
            "<math><mo>[</mo><mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr>"
            "<mtr><mtd><mn>3</mn></mtd><mtd><mn>4</mn></mtd></mtr></mtable><mo>]</mo></math>",
            [r"$\begin{bmatrix}1 & 2 \\ 3 & 4\end{bmatrix}$"],
        ),
        (
            "<table><tr><th rowspan=2>x<th>y<th>x<sup>2</sup><tr><td><p>5<td>1<tr><td colspan=2>Total<td>1</table>",
            ["| x | y | x² |", "| --- | --- | --- |", "|  | 5 | 1 |", "| Total |  | 1 |"],
        ),
        ("<table><tr><td><p>a = 1<p>b = 2<td>menu</table>", ["a = 1", "b = 2", "menu"]),
        ("<math><mi>b</mi></math><span><math><mo>=</mo></math></span><math><mn>2</mn></math>", ["$b = 2$"]),
        (
            "<style>.c2{vertical-align:super}.c9{text-decoration:line-through}</style>"
            '<p>x<span class="c1 c2">2</span> = <span class="c9">54</span>55',
            ["x² = 55"],
        ),
        ('<p>b<span style="position:relative;top:2.0pt">1</span> = 2', ["b₁ = 2"]),
        ('<p><span style="font-family:Symbol">S</span>x = 2 <font face="Symbol">´</font> 3', ["Σx = 2 × 3"]),
        ("", []),
    ],
)
def test_a_page_reads_as_it_looks(read, html, lines):
    assert [line for line in read(html, "work.html").lines if line] == lines


def test_a_page_cannot_bring_in_another_file(read, tmp_path):
    (tmp_path / "other.txt").write_text("private")
    address = (tmp_path / "other.txt").as_uri()
    page = f'<!DOCTYPE html [<!ENTITY e SYSTEM "{address}">]><p>&e;</p><iframe src="{address}"></iframe><p>b = 2'
    assert "private" not in (text := read(page, "work.html").text)
    assert "b = 2" in text


def test_a_word_file_keeps_equations_superscripts_and_tables(tmp_path):
    pypandoc = pytest.importorskip("pypandoc")
    markdown = "% Homework\n\nΣx^2^ = 5 and b~1~ = 2\n\n| x | y |\n|---|---|\n| 1 | 3 |\n\n$$b = \\frac{6}{3}$$\n"
    pypandoc.convert_text(markdown, "docx", "markdown", outputfile=tmp_path / "work.docx")
    source = read_source(tmp_path / "work.docx")
    places = {line: source.place(number) for number, line in enumerate(source.lines, 1)}
    assert places["Σx² = 5 and b₁ = 2"] == "paragraph 2"
    assert places["| 1 | 3 |"] == "table 1, row 2"
    assert places[r"$$b = \frac{6}{3}$$"] == "paragraph 3"


def test_a_text_box_that_cannot_be_read_is_not_passed_over(tmp_path):
    pytest.importorskip("pypandoc").convert_text("a = 1", "docx", "markdown", outputfile=tmp_path / "plain.docx")
    box = (
        b"<w:p><w:r><w:pict><w:txbxContent><w:p><w:r><w:t>b = 27</w:t></w:r></w:p></w:txbxContent></w:pict></w:r></w:p>"
    )
    with zipfile.ZipFile(tmp_path / "plain.docx") as old, zipfile.ZipFile(tmp_path / "work.docx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<w:body>", b"<w:body>" + box))
    with pytest.raises(InputError, match="text box with 'b = 27'"):
        read_source(tmp_path / "work.docx")


DATA = "x: 1, 2, 3\ny: 2, 4, 7\n\n"
PICTURE = "\n\n![plot](data:image/png;base64," + "iVBO" * 10_000 + ")"
SAVED = {
    "a pasted picture": ("work.md", DATA + "Σy = 14" + PICTURE),
    "a picture in a notebook": (
        "work.ipynb",
        json.dumps({"cells": [{"cell_type": "markdown", "source": DATA + "Σy = 14" + PICTURE * 30}]}),
    ),
    "an old notebook": (
        "work.ipynb",
        json.dumps({"worksheets": [{"cells": [{"cell_type": "markdown", "source": DATA + "Σy = 14"}]}]}),
    ),
    "a single-file page": (
        "work.mhtml",
        'Content-Type: multipart/related; boundary="B"\n\n--B\nContent-Type: text/html\n'
        "Content-Transfer-Encoding: quoted-printable\n\n<p>x: 1, 2, 3<p>y: 2, 4, 7<p>=CE=A3y =3D 1=\n4\n--B--\n",
    ),
    "WordPress": ("work.md", DATA + r"$latex \sum y = 14$"),
    "an equation in table cells": ("work.md", DATA + "| n | = | 3 |\n|-|-|-|\n| Σy | = | 14 |"),
    "a long table": (
        "work.tex",
        r"\begin{longtable}[]{@{}ll@{}} \toprule\noalign{} x & y \\ \midrule\noalign{} \endhead \bottomrule\noalign{}"
        r"\endlastfoot 1 & 2 \\ 2 & 4 \\ 3 & 7 \\ \end{longtable} $\sum y = 14$",
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_slip_is_found_however_the_page_was_saved(read, form):
    name, contents = SAVED[form]
    assert [(slip.written, slip.true) for slip in check(read(contents, name)).slips] == [("14", 13)]


def test_any_space_or_mark_of_direction_may_stand_round_a_sign():
    spaces = [chr(code) for code in range(0x3001) if unicodedata.category(chr(code)) == "Zs"]
    for space in [*spaces, "\u200e", "\xad"]:
        assert [slip.true for slip in check(f"{DATA}Σy{space}={space}14").slips] == [13], ascii(space)
