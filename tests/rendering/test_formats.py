"""Every result in every format, read back by the programs that people open it with.

The slow programs get many results in one document.
"""

import csv
import io
import json
import re
import shutil
import subprocess
import zipfile
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import symreg
from symreg.derivation import DERIVATIONS
from symreg.rendering import Document, Options, render, save, show, view
from symreg.rendering.characters import inert
from symreg.rendering.document import Equation, Heading, Math, PageBreak, Paragraph, Table, walk
from symreg.rendering.writers import text as text_writer
from symreg.rendering.writers.chains import display

CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def bound(documents):
    blocks = (block for each in documents for block in (Heading(each.title, 1), *each.blocks, PageBreak()))
    return Document("Everything", tuple(blocks))


@pytest.fixture(scope="module")
def derivations():
    return [symreg.derive(name) for name in DERIVATIONS]


@pytest.fixture(scope="module")
def pages(derivations, fits, report, line):
    shown = [view(result, Options()) for result in (*derivations, *fits, report)]
    return [*shown, view(line, Options(steps=True, predict=((Fraction(5),),)))]


@pytest.fixture(scope="module")
def hostile_page(hostile):
    return bound(view(result, Options()) for result in hostile)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


def opened(browser, document, path):
    """The page on a phone's screen, and everything that it asked for."""
    save(document, path)
    page, requests = browser.new_page(viewport={"width": 375, "height": 667}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    return page, [url for url in requests if url != path.as_uri() and not url.startswith("data:")]


def compiled(document, folder):
    save(document, folder / "page.tex")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "page.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
    return run.stdout


def pdf_text(path):
    return subprocess.run(["pdftotext", path, "-"], capture_output=True, encoding="utf-8", check=True).stdout


def word_body(document):
    with zipfile.ZipFile(io.BytesIO(render(document, "docx", Options()))) as archive:
        return ElementTree.fromstring(archive.read("word/document.xml"))


def test_the_folder_of_derivations_is_current(tmp_path):
    from click.testing import CliRunner

    from symreg.cli import main

    assert CliRunner().invoke(main, ["derive", "--all", "-o", str(tmp_path)]).exit_code == 0
    kept, fresh = (
        {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}
        for folder in (Path(__file__).parents[2] / "derivations", tmp_path)
    )
    stale = sorted(name for name in kept.keys() | fresh.keys() if kept.get(name) != fresh.get(name))
    assert not stale, "run: symreg derive --all -o derivations"
    assert all(f"]({name}.md)" in fresh["README.md"] for name in DERIVATIONS)


def test_text_and_json_mark_exactly_the_verified_steps(derivations):
    for derivation in derivations:
        verified = [step.verified for step in derivation.steps]
        steps = json.loads(show(derivation, "json"))["steps"]
        assert [step["verified"] for step in steps] == verified
        assert [bool(step["latex"]) for step in steps] == [bool(step.equations) for step in derivation.steps]
        assert [line.endswith("✓") for line in re.findall(r"(?m)^\d+\. .*", str(derivation))] == verified


def test_markdown_leaves_mathematics_alone(pages):
    """GitHub parses Markdown first, so each formula must come through as plain text."""
    for page in pages:
        written = show(page, "markdown")
        tokens = [each for each in MarkdownIt("commonmark").enable("table").parse(written) if each.type == "inline"]
        read = "".join(part.content or "\n" for token in tokens for part in token.children)
        formulas = re.findall(r"\$\$\n(.*?)\n\$\$|\$([^$\n]+)\$", written, re.DOTALL)
        for formula in map("".join, formulas):
            assert formula.replace("\\\\\n", "\\\n") in read
        assert written.count("$$") == 2 * sum(isinstance(block, Equation) for block in walk(page.blocks))


@needs("pdflatex")
def test_latex_compiles_and_fits_the_page(pages, tmp_path):
    log = compiled(bound(pages), tmp_path)
    assert not [excess for excess in re.findall(r"Overfull \\hbox \(([\d.]+)pt", log) if float(excess) > 20]


def test_word_has_native_equations(pages):
    pytest.importorskip("pypandoc")
    page = bound(pages)
    displays = word_body(page).findall(".//{*}oMathPara")
    assert len(displays) == sum(isinstance(block, Equation) for block in walk(page.blocks))


@needs("pdftotext")
def test_pdf(pages, line, tmp_path):
    pytest.importorskip("typst")
    save(bound([*pages, view(line, Options(plot=True))]), tmp_path / "all.pdf")
    text = pdf_text(tmp_path / "all.pdf")
    assert text.count("How this was checked") == len(DERIVATIONS) and "95/14" in text and "\\" not in text


@needs("chromium")
def test_html_is_typeset_offline_and_fits_a_phone(browser, pages, line, tmp_path):
    page, requests = opened(browser, bound([*pages, view(line, Options(plot=True))]), tmp_path / "all.html")
    assert not requests
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.evaluate("document.images[0].naturalWidth") > 0
    assert not re.search(r"[\\&]", "".join(page.locator("math").all_text_contents()))
    above, below = page.evaluate("[...document.querySelector('mfrac').children].map(c => c.getBoundingClientRect())")
    assert above["bottom"] <= below["top"]


@needs("chromium")
def test_the_authors_page_is_marked_and_linked(browser, report, tmp_path):
    page, _ = opened(browser, report, tmp_path / "report.html")
    assert page.locator(".listing pre").all_text_contents() == report.source.text.rstrip().split("\n")
    marks = page.locator(".listing mark")
    signs = marks.evaluate_all("marks => marks.map(m => [m.className, getComputedStyle(m, '::after').content])")
    assert len(signs) == len(report.findings) and len(dict(signs)) == len(set(dict(signs).values())) == 5
    assert page.evaluate("[...document.links].every(a => document.querySelector(a.hash))")
    page.locator(".note.carried a").first.click()
    assert page.locator("mark.slip:target").text_content() == "2760"


def test_a_long_sum_is_broken_between_its_terms():
    terms = " + ".join(rf"\frac{{{k} + 1}}{{2}}" for k in range(40))
    rows = display(Equation((Math("S", "S"), Math(terms, terms)))).split("\n")[1:-1]
    assert len(rows) > 2 and all(row.count("{") == row.count("}") for row in rows)
    assert sum(row.count("frac") for row in rows) == 40


@needs("pdflatex")
def test_long_and_wide_tables_compile(tmp_path):
    tall = Table(("k", "words"), tuple((str(k), "[1] word " * 20) for k in range(120)), align="rl")
    wide = Table(tuple("abcdefghijklmnop"), (("123456.789",) * 16,))
    assert "Overfull" not in compiled(Document("Tables", (tall, wide)), tmp_path)


class TestTextStaysText:
    @needs("chromium")
    def test_html(self, browser, hostile_page, attacks, tmp_path):
        page, requests = opened(browser, hostile_page, tmp_path / "page.html")
        assert not requests and page.title() == "Everything"
        assert page.locator("script, img, a:not([href^='#'])").count() == 0
        assert all(inert(attack) in page.text_content("body") for attack in attacks)

    def test_html_titles_and_formulas(self, attacks):
        formula = Math(r"\text{</math><script>&lt;b&gt;}", "")
        page = show(Document(attacks[0], (Paragraph(formula), Equation((formula,)))), "html")
        assert "<script" not in page and "<b>" not in page

    def test_markdown(self, hostile_page, attacks):
        tokens = MarkdownIt("commonmark").enable("table").parse(show(hostile_page, "markdown"))
        parts = [part for token in tokens for part in (token, *(token.children or ()))]
        assert not {part.type for part in parts} & {"html_block", "html_inline", "image", "link_open", "code_inline"}
        read = "".join(part.content for part in parts if part.type == "text")
        assert all(inert(attack) in read for attack in attacks)

    @needs("pdflatex")
    @needs("pdftotext")
    def test_latex(self, hostile_page, tmp_path):
        (tmp_path / "secret.tex").write_text("CONFIDENTIAL")
        assert "secret" not in compiled(hostile_page, tmp_path).replace("input{secret}", "").split("Overfull")[0]
        text = pdf_text(tmp_path / "page.pdf")
        assert r"\input{secret}" in text and "Größe" in text and "CONFIDENTIAL" not in text

    @needs("pdftotext")
    def test_pdf(self, hostile_page, tmp_path):
        pytest.importorskip("typst")
        save(hostile_page, tmp_path / "page.pdf")
        text = pdf_text(tmp_path / "page.pdf")
        assert all(shown in text for shown in (r"\input{secret}", '#read("secret")', "<script>"))

    def test_word(self, hostile_page, attacks):
        pytest.importorskip("pypandoc")
        body = word_body(hostile_page)
        assert not body.findall(".//{*}hyperlink") and not body.findall(".//{*}drawing")
        assert all(inert(attack) in "".join(body.itertext()) for attack in attacks)

    def test_terminal(self, hostile_page, attacks, monkeypatch):
        monkeypatch.setenv("FORCE_COLOR", "1")
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setenv("COLUMNS", "200")
        text_writer.display(hostile_page, terminal := io.StringIO())
        assert "\x1b[1m" in terminal.getvalue()
        for shown in (show(hostile_page), re.sub("\x1b\\[(0|1|2|3[2-6]|1;3[16])m", "", terminal.getvalue())):
            assert not CONTROLS.search(shown)
            assert all(inert(attack) in shown for attack in attacks)

    def test_csv_and_json(self, hostile):
        for result in hostile:
            table = show(result, "csv").lstrip("\ufeff")
            assert not CONTROLS.search(table) and show(result, "json").isascii()
            for cell in (cell for row in csv.reader(io.StringIO(table)) for cell in row):
                assert not re.match(r"\s*[=+@]|\s*-(?![\d.]+$)", cell)

    def test_csv_read_with_semicolons(self):
        fit = symreg.fit([1, 2, 3], [2, 4, 7], names=["a;=cmd()"], response=" @SUM(1)")
        assert show(fit, "csv").startswith("a;'=cmd(),' @SUM(1),")

    def test_plot_labels(self):
        fit = symreg.fit([1, 2, 3], [2, 4, 7], names=[r"$\input{x}$ 時"], response="<script>\x1b")
        assert not ElementTree.fromstring(render(fit, "svg", Options())).findall(".//{*}script")
