"""Tables as one self-contained page for printing. It has no script, and its policy allows none."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files

from plugin_api.reports.inert import inert, inert_lines
from plugin_api.reports.table import FILLS, Figure, Section, Table, TableCell, plain

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{name}</title>
<style>{style}</style>
<h1>{title}</h1>
<ul class="facts">{facts}</ul>
{sections}
</html>
"""
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_CHARACTERS_KEPT_TOGETHER = 700
"""A row with a longer cell may run over the end of a page."""
_COLOURS = "".join(
    f".{style.replace(' ', '-')} {{ background: #{fill}; }}\n" for style, fill in FILLS.items()
)
# Dates and publication numbers, which a browser would break at a hyphen or wherever a line ends.
_UNBROKEN = re.compile(r"\b(?:\d{4}-\d\d-\d\d|[A-Z]{2}[\d/]{5,14}(?:[A-Z]\d?)?)\b")


def page(title: str, facts: Mapping[str, str], sections: Sequence[Section], name: str) -> bytes:
    """A browser offers `name` as the name of the PDF."""
    whose = " · ".join(filter(None, (title, facts.get("Client"), facts.get("Matter"))))[:140]
    escaped = "".join(f"\\{ord(character):06x}" for character in " ".join(inert(whose).split()))
    footer = f'@page {{ @bottom-left {{ content: "{escaped}"; }} }}'
    return _PAGE.format(
        policy=_POLICY,
        name=escape(inert(name)),
        title=escape(inert(title)),
        style=files(__package__).joinpath("printable.css").read_text() + _COLOURS + footer,
        facts="".join(f"<li>{fact}: {_text(value)}</li>" for fact, value in facts.items()),
        sections="\n".join(_section(one) if isinstance(one, Table) else _figure(one) for one in sections),
    ).encode()


def _section(table: Table) -> str:
    """The title is part of the table's head, which a browser repeats on every page."""
    total = sum(table.columns.values())
    widths = "".join(f'<col style="width:{width / total:.1%}">' for width in table.columns.values())
    span = f'colspan="{len(table.columns)}"'
    note = f"<p>{_text(table.note)}</p>" if table.note else ""
    title = f'<tr><th class="title" {span}><h2>{_text(table.title)}</h2>{note}</th></tr>'
    head = title + (_row("th", plain(*table.columns)) if table.rows and any(table.columns) else "")
    body = "\n".join(_row("td", row) for row in table.rows) or f"<tr><td {span}>None.</td></tr>"
    length = sum(100 + len(cell.text) for row in table.rows for cell in row[-1:])
    kind = "charted" if table.own_page else "short" if length < 3 * _CHARACTERS_KEPT_TOGETHER else ""
    return f'<section class="{kind}"><table>{widths}<thead>{head}</thead>\n{body}</table></section>'


def _figure(figure: Figure) -> str:
    caption = f"<figcaption><h2>{_text(figure.title)}</h2><p>{_text(figure.note)}</p></figcaption>"
    if not figure.picture:
        return f"<figure>{caption}</figure>"
    source = f"data:image/png;base64,{b64encode(figure.picture.png).decode()}"
    return f'<figure>{caption}<img alt="{escape(inert(figure.title))}" src="{source}"></figure>'


def _row(tag: str, cells: Sequence[TableCell]) -> str:
    parts = []
    for text, style in cells:
        first, *rest = _text(text).partition("\n")
        opening = f">{first}" if style == "plain" else f' class="{style.replace(" ", "-")}"><b>{first}</b>'
        parts.append(f"<{tag}{opening}{''.join(rest)}</{tag}>")
    kind = ' class="long"' if any(len(cell.text) > _CHARACTERS_KEPT_TOGETHER for cell in cells) else ""
    return f"<tr{kind}>{''.join(parts)}</tr>"


def _text(text: str) -> str:
    return _UNBROKEN.sub(r"<span>\g<0></span>", escape(inert_lines(text)))
