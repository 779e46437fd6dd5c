"""The walk through a Word file's paragraphs, tables, text boxes and notes."""

import re
from collections.abc import Mapping

from indexer.readers.notation import GAP
from indexer.readers.wordml import symbols
from indexer.readers.wordml.equations import equation
from indexer.readers.wordml.fields import Field, FieldResults
from indexer.readers.wordml.lines import Line, Stretch, as_row
from indexer.readers.wordml.lists import Lists
from indexer.readers.wordml.parts import Element, M, W, find, is_on, parse, value
from indexer.readers.wordml.styles import PLAIN, Look, Styles
from indexer.records.pictures import PICTURE

_CHARACTERS = {
    f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-",
}  # fmt: skip
_DELETED = (f"{W}del", f"{W}moveFrom")
_NO_CONTENT = {W + tag for tag in ("pPr", "rPr", "tcPr", "tblPr", "sdtPr", "sectPr", "rt")}
_DRAWINGS = {f"{W}drawing", f"{W}pict", f"{W}object", f"{W}contentPart"}
_PICTURES = [
    f"{{*}}{tag}" for tag in ("blip", "imagedata", "OLEObject", "chart", "relIds", "wgp", "wpc", "group")
]
_RULE = "{urn:schemas-microsoft-com:office:office}hr"


def paragraphs(markup: Mapping[str, bytes]) -> list[str]:
    """Takes the parts by their names: document, styles, numbering, footnotes and endnotes."""
    parts = {name: parse(markup.get(name, b"<none/>")) for name in ("styles", "numbering")}
    styles = Styles(parts["styles"])
    reader = _Reader(styles, Lists(parts["numbering"], styles))
    reader.read_story(parse(markup["document"]))
    for kind in ("footnote", "endnote"):
        for note in parse(markup.get(f"{kind}s", b"<none/>")):
            if (f"{W}{kind}Reference", note.get(f"{W}id")) in reader.cited_notes:
                reader.read_note(note)
    labels = {name: line.label for line in reader.lines for name in line.bookmarks}
    # A number alone says nothing, but "Claim 1" heads the next paragraph.
    shown = (line for line in reader.lines if not line.is_empty or re.search(r"[^\W\d]{3}", line.label))
    return list(filter(None, (line.text(labels) for line in shown)))


class _Reader:
    def __init__(self, styles: Styles, lists: Lists) -> None:
        self.lines: list[Line] = []
        self.cited_notes: set[tuple[str, str]] = set()
        self._styles, self._lists, self._results = styles, lists, FieldResults()
        self._line, self._style = Line(), ""
        self._fields: list[Field] = []

    def read_story(self, story: Element) -> None:
        """The body, a cell, a text box or a note. No paragraph runs on past its end."""
        self._read_children(story)
        self._end_open_line()

    def _end_open_line(self) -> None:
        if not self._line.is_empty or self._line.floating:
            self._end_line()

    def read_note(self, note: Element) -> None:
        """It is named, or it would be read as the end of the last claim."""
        first = len(self.lines)
        self.read_story(note)
        for line in [line for line in self.lines[first:] if not line.is_empty][:1]:
            line.label = f"Note: {line.label}"

    def _read_children(self, parent: Element) -> None:
        for element in parent:
            if (tag := element.tag) == f"{W}r":
                self._read_run(element)
            elif tag == f"{W}p":
                self._read_paragraph(element)
            elif tag == f"{W}tr":
                self._read_row(element)
            elif tag == f"{W}tc":
                self._read_cell(element)
            elif tag in (f"{M}oMath", f"{M}oMathPara"):
                self._add(f"{GAP}{equation(element, self._text_in_equation)}{GAP}")
            elif tag == f"{W}fldSimple":
                self._fields.append(Field(element, element.get(f"{W}instr", ""), len(self._line.stretches)))
                self._read_children(element)
                self._end_field(PLAIN)
            elif tag == f"{W}bookmarkStart":
                self._line.bookmarks.append(element.get(f"{W}name"))
            elif tag == f"{W}altChunk":  # another file, which Word converts when it opens this one
                self.lines.append(Line(stretches=[Stretch(PICTURE)]))
            elif tag in _DELETED:
                self._leave_out()
            elif tag not in _NO_CONTENT and not is_on(find(element, "sdtPr/showingPlcHdr")):
                self._read_children(element)

    def _read_paragraph(self, paragraph: Element) -> None:
        if self._line.is_empty:
            self._line.paragraph = paragraph
        self._style = style = self._styles.of_paragraph(paragraph)
        self._read_children(paragraph)
        mark = find(paragraph, "pPr/rPr")
        deleted = mark is not None and any(setting.tag in _DELETED for setting in mark)
        # A hidden mark joins a heading to its text, but the heading is to stay on a line of its own.
        if not (deleted or (self._styles.look(mark, style).hidden and self._line.is_empty)):
            self._end_line()

    def _end_line(self) -> None:
        line, self._line = self._line, Line()
        self._fields.clear()  # A field's result may go on, as a table of contents does, and is plain text.
        line.label = "" if line.paragraph is None else self._lists.next_label(line.paragraph)
        self.lines.append(line)
        for content in line.floating:
            if content.tag == f"{W}txbxContent":
                self.read_story(content)
            else:
                self.lines.append(Line(stretches=[Stretch(PICTURE)]))

    def _read_row(self, row: Element) -> None:
        if find(row, "trPr/del") is None:
            self._end_open_line()
            first = len(self.lines)
            self._read_children(row)
            self.lines[first:] = as_row(self.lines[first:], cells=len(row.findall(f"{W}tc")))

    def _read_cell(self, cell: Element) -> None:
        merged = find(cell, "tcPr/vMerge") is not None and value(cell, "tcPr/vMerge") != "restart"
        if find(cell, "tcPr/cellDel") is None and not (merged and cell.find(f".//{W}r/{W}t") is None):
            self.read_story(cell)

    def _read_run(self, run: Element) -> None:
        look = self._styles.look(find(run, "rPr"), self._style)
        for item in run:
            self._read_item(item, look)

    def _read_item(self, item: Element, look: Look) -> None:
        if (tag := item.tag) == f"{W}fldChar":
            self._read_field_mark(item, look)
        elif tag == f"{W}instrText":
            for field in self._fields[-1:]:
                field.code += item.text or ""
        elif tag == f"{W}rPr":
            pass
        elif not look.is_read:
            self._leave_out()
        elif text := _characters(item, look):
            self._add(text, look)
        elif tag in _DRAWINGS:
            self._read_drawing(item)
        elif tag in (f"{W}footnoteReference", f"{W}endnoteReference"):
            self.cited_notes.add((tag, item.get(f"{W}id")))
        elif tag == f"{W}ruby":
            self._read_children(item)
        else:
            for inner in item:
                self._read_item(inner, look)

    def _text_in_equation(self, run: Element) -> str:
        look = self._styles.look(next(run.iter(f"{W}rPr"), None), self._style)
        if not look.is_read or any(item.tag in _DELETED for item in run):
            return ""
        return "".join(_characters(item, look) for item in run.iter())

    def _read_drawing(self, drawing: Element) -> None:
        """A text box, a rule across the page, and a floating shape such as an arrow are no pictures."""
        boxes = list(drawing.iter(f"{W}txbxContent"))
        inner = {element for box in boxes for element in box.iterdescendants()}
        is_picture = not inner.issuperset(drawing.iter(*_PICTURES))
        placed = "".join(shape.get("style", "") for shape in drawing)
        if drawing.find("{*}anchor") is not None or re.search(r"position: ?absolute", placed):
            self._line.floating += [drawing] * is_picture
        elif is_picture or not (boxes or any(shape.get(_RULE) for shape in drawing)):
            self._add(f"{GAP}{PICTURE}{GAP}")
        self._line.floating += [box for box in boxes if box not in inner]

    def _read_field_mark(self, mark: Element, look: Look) -> None:
        if (kind := mark.get(f"{W}fldCharType")) == "begin":
            self._fields.append(Field(mark))
        elif kind == "separate" and self._fields:
            self._fields[-1].result_at = len(self._line.stretches)
        elif kind == "end":
            self._end_field(look)

    def _end_field(self, look: Look) -> None:
        if not self._fields:
            return
        field, stretches = self._fields.pop(), self._line.stretches
        start = len(stretches) if field.result_at is None else field.result_at
        kept = "".join(stretch.text for stretch in stretches[start:])
        missing = self._results.missing(field, kept, opens_paragraph=self._line.is_empty)
        if not kept and (field.is_left_out or not look.is_read):
            return
        if field.cites_a_number:
            stretches[start:] = [Stretch(kept, stretches[-1].look if kept else look, field.argument)]
        elif missing:
            self._add(missing, look)

    def _leave_out(self) -> None:
        self._line.has_deletions = True
        for field in self._fields[-1:]:
            field.is_left_out = True

    def _add(self, text: str, look: Look = PLAIN) -> None:
        """What stands in a field's code is not shown."""
        if all(field.result_at is not None for field in self._fields):
            self._line.stretches.append(Stretch(text, look))


def _characters(item: Element, look: Look) -> str:
    if item.tag in (f"{W}t", f"{M}t"):
        return symbols.shown((item.text or "").replace("\n", " "), look.font)
    if item.tag == f"{W}sym":
        return symbols.inserted(int(item.get(f"{W}char", "FFFD"), 16), item.get(f"{W}font", ""))
    return _CHARACTERS.get(item.tag, "")
