"""Tables as a Word document. Every text goes in as text, so none can become a field or a link."""

import io
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Emu, Mm, Pt, RGBColor
from lxml.etree import SubElement

from plugin_api.api.record import ChartHeading
from plugin_api.reports.inert import inert_lines
from plugin_api.reports.table import FILLS, Figure, Section, Table

_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN = Mm(297), Mm(210), Mm(17)
_PADDING = Pt(4)
_TEXT_WIDTH = Mm(297 - 2 * 17)
_PICTURE_HEIGHT = Mm(150)
"""It leaves room on the page for a caption of several lines."""
_INK, _NAVY, _GREY, _RULE = "14202C", "1B3A5C", "4B5866", "D5D9DE"
_LINES_KEPT_TOGETHER = 20
"""A row or a table up to this height stays on one page. Word cuts off an unsplit row that is too long."""

# Name: size in points, bold, colour, and points before and after.
_STYLES = {
    "Normal": (9.5, False, _INK, 0, 4),
    "Title": (22, True, _NAVY, 0, 10),
    "Heading 1": (12, True, _NAVY, 10, 2),
    "Header": (8, False, _GREY, 0, 0),
    "Footer": (8, False, _GREY, 0, 0),
    "Note": (8.5, False, _GREY, 0, 2),
    "Cell": (9, False, _INK, 0, 2),
    "CellLead": (9, True, _INK, 0, 2),
    "CellHead": (8, True, _INK, 0, 2),
    "Gap": (4, False, _INK, 0, 0),
}
_HYPHEN_IN_DATE = re.compile(r"(?<=\b\d{4})-(?=\d\d-\d\d)|(?<=\b\d{4}-\d\d)-(?=\d\d)")


def document(title: str, facts: Mapping[str, str], parts: Sequence[Section], whose: ChartHeading) -> bytes:
    word = docx.Document()
    _set_styles(word)
    _set_page(word, title, " · ".join(filter(None, (whose.client, whose.matter))))
    about = word.core_properties
    about.title, about.comments = title, ""
    about.author = about.last_modified_by = inert_lines(whose.searcher)[:255]
    about.created = about.modified = datetime.now(UTC)

    word.add_paragraph(title, "Title").paragraph_format.left_indent = _PADDING
    for name, value in facts.items():
        line = word.add_paragraph(style="Cell")
        line.paragraph_format.left_indent, line.paragraph_format.first_line_indent = (
            Mm(35) + _PADDING,
            Mm(-35),
        )
        line.add_run(f"{name}\t").font.color.rgb = RGBColor.from_string(_GREY)
        line.add_run(inert_lines(value))
    for part in parts:
        if isinstance(part, Figure):
            _add_figure(word, part)
            continue
        # Word would join two tables that touch.
        gap = word.add_paragraph(style="Gap")
        gap.paragraph_format.page_break_before = part.own_page
        gap._p.addnext(_table(part))
    word.add_paragraph(style="Gap")
    out = io.BytesIO()
    word.save(out)
    return out.getvalue()


def _set_styles(word: Document) -> None:
    for name, (size, bold, colour, before, after) in _STYLES.items():
        style: Any = (
            word.styles[name] if name in word.styles else word.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        )
        # The template's own settings name the theme's fonts and colours, which would win over these.
        for settings in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:tabs"):
            settings.getparent().remove(settings)
        style.font.name, style.font.size, style.font.bold = "Arial", Pt(size), bold
        style.font.color.rgb = RGBColor.from_string(colour)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.05
        spacing.keep_with_next = name in ("Heading 1", "Note", "CellHead", "Gap")


def _set_page(word: Document, title: str, running_head: str) -> None:
    page = word.sections[0]
    page.orientation, page.page_width, page.page_height = WD_ORIENT.LANDSCAPE, _PAGE_WIDTH, _PAGE_HEIGHT
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    page.footer_distance = Mm(9)
    footer = page.footer.paragraphs[0]
    footer.paragraph_format.tab_stops.add_tab_stop(_TEXT_WIDTH, WD_TAB_ALIGNMENT.RIGHT)
    footer.add_run(" · ".join(filter(None, (title, " ".join(inert_lines(running_head).split())[:120]))))
    for words, field in (("\tPage ", "PAGE"), (" of ", "NUMPAGES")):
        footer.add_run(words)
        _add(_add(_add(footer._p, "fldSimple", instr=field), "r"), "t").text = "1"
    # Without this, Word opens the file in compatibility mode.
    for setting in word.settings.element.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")


def _add_figure(word: Document, figure: Figure) -> None:
    for text, style in ((figure.title, "Heading 1"), (figure.note, "Note")):
        word.add_paragraph(inert_lines(text), style).paragraph_format.left_indent = _PADDING
    if picture := figure.picture:
        scale = min(_TEXT_WIDTH / picture.width, _PICTURE_HEIGHT / picture.height)
        paragraph = word.add_paragraph()
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
        shape = paragraph.add_run().add_picture(io.BytesIO(picture.png), Emu(int(scale * picture.width)))
        shape._inline.docPr.set("descr", inert_lines(figure.title))


def _table(table: Table) -> Any:
    """Its title is one of the rows that repeat on each page. Built as XML, which is many times faster."""
    total = sum(table.columns.values())
    widths = [_TEXT_WIDTH.twips * share // total for share in table.columns.values()]
    grid = _grid(widths)
    heading = [("Heading1", table.title), *([("Note", table.note)] if table.note else [])]
    _add_cell(_add_row(grid, "cantSplit", "tblHeader"), heading, widths)
    if not table.rows:
        _add_cell(_add_row(grid), [("Cell", "None.")], widths)
    elif any(table.columns):
        row = _add_row(grid, "cantSplit", "tblHeader")
        for name, width in zip(table.columns, widths, strict=True):
            _add_cell(row, [("CellHead", name)], [width], fill="E9EDF1")

    heights = [max(map(_lines_of, (cell.text for cell in cells), widths)) for cells in table.rows]
    for cells, height in zip(table.rows, heights, strict=True):
        row = _add_row(grid, *(["cantSplit"] if height <= _LINES_KEPT_TOGETHER else []))
        for place, ((text, style), width) in enumerate(zip(cells, widths, strict=True)):
            first, *rest = text.splitlines() or [""]
            is_label = place == 0 and len(widths) > 1
            opening = "CellLead" if is_label or style != "plain" else "Cell"
            _add_cell(row, [(opening, first), *(("Cell", line) for line in rest)], [width], FILLS.get(style))
    if sum(heights) <= _LINES_KEPT_TOGETHER:
        for looks in grid.xpath("w:tr[position() < last()]//w:pPr"):
            _add(looks, "keepNext")
    return grid


def _grid(widths: Sequence[int]) -> Any:
    grid = OxmlElement("w:tbl")
    looks = _add(grid, "tblPr")
    _add(looks, "tblW", w=sum(widths), type="dxa")
    borders = _add(looks, "tblBorders")
    for side in ("bottom", "insideH"):
        _add(borders, side, val="single", sz=4, color=_RULE)
    _add(looks, "tblLayout", type="fixed")
    margins = _add(looks, "tblCellMar")
    for side, twips in {"top": 60, "left": _PADDING.twips, "bottom": 30, "right": _PADDING.twips}.items():
        _add(margins, side, w=twips, type="dxa")
    columns = _add(grid, "tblGrid")
    for width in widths:
        _add(columns, "gridCol", w=width)
    return grid


def _lines_of(text: str, twips: int) -> int:
    """About how many lines the text takes in a column so wide."""
    return sum(len(line) * 95 // twips + 1 for line in text.splitlines())


def _add_row(grid: Any, *properties: str) -> Any:
    row = _add(grid, "tr")
    looks = _add(row, "trPr")
    for name in properties:
        _add(looks, name)
    return row


def _add_cell(
    row: Any, paragraphs: Sequence[tuple[str, str]], widths: Sequence[int], fill: str | None = None
) -> None:
    """A cell over the columns with these widths. Each paragraph is a style and a text."""
    cell = _add(row, "tc")
    looks = _add(cell, "tcPr")
    _add(looks, "tcW", w=sum(widths), type="dxa")
    if len(widths) > 1:
        _add(looks, "gridSpan", val=len(widths))
    if fill:
        _add(looks, "shd", val="clear", color="auto", fill=fill)
    for style, text in paragraphs:
        paragraph = _add(cell, "p")
        _add(_add(paragraph, "pPr"), "pStyle", val=style)
        run = _add(paragraph, "r")
        for index, part in enumerate(_HYPHEN_IN_DATE.split(inert_lines(text))):
            if index:
                _add(run, "noBreakHyphen")
            words = _add(run, "t")
            words.text = part
            words.set(qn("xml:space"), "preserve")


def _add(parent: Any, tag: str, **attributes: object) -> Any:
    return SubElement(
        parent, qn(f"w:{tag}"), {qn(f"w:{name}"): str(value) for name, value in attributes.items()}
    )
