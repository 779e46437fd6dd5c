"""Fictional records in DOCDB's shape."""

from tests.fixtures.loading import document_id, ipcr

ENGLISH = "A kettle with a spout that carries a reed, and the reed whistles when the water boils."
GERMAN = "Ein Kessel mit einer Tülle, die eine Zunge trägt, welche beim Kochen des Wassers pfeift."


def exchanged(number="9900001", *, title="Kessel", lang="de", ipc=("A47J 27/21",), front="", body="", **root):
    """DE9900001A1. `root` gives further attributes, such as status and family_id."""
    root = {"country": "DE", "doc_number": number, "kind": "A1", "date_publ": "20100107"} | root
    attributes = " ".join(f'{name.replace("_", "-")}="{value}"' for name, value in root.items())
    if root.get("status") == "D":
        return f"<exch:exchange-document {attributes}/>"
    return (
        f"<exch:exchange-document {attributes}><exch:bibliographic-data>"
        f"<exch:classifications-ipcr>{''.join(map(ipcr, ipc))}</exch:classifications-ipcr>{front}"
        f'<exch:invention-title lang="{lang}">{title}</exch:invention-title>'
        f"</exch:bibliographic-data>{body}</exch:exchange-document>"
    )


def delivery(date, *records):
    return (
        '<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE exch:exchange-documents SYSTEM "docdb-entities.dtd">'
        f'<exch:exchange-documents xmlns:exch="http://www.epo.org/exchange" date-of-exchange="{date}">'
        f"{''.join(records)}</exch:exchange-documents>"
    ).encode()


def abstract(text=ENGLISH, lang="en", *, borrowed=False):
    relative = ' country="US" doc-number="9900009" kind="B2"' * borrowed
    return f'<exch:abstract lang="{lang}"{relative}><exch:p>{text}</exch:p></exch:abstract>'


def priority(country, number, kind, date, original=""):
    claims = {"docdb": document_id(number, kind, date, country), "original": document_id(original)}
    tagged = (
        f'<exch:priority-claim sequence="1" data-format="{format}">{id}</exch:priority-claim>'
        for format, id in claims.items()
    )
    return f"<exch:priority-claims>{''.join(tagged)}</exch:priority-claims>"
