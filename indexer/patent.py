"""The record: one publication, in the shape of the native JSON Lines format."""

from datetime import date

from pydantic import BaseModel


class Paragraph(BaseModel):
    text: str
    number: str | None = None


class Related(BaseModel):
    """An earlier application that this one draws a date from."""

    number: str
    kind: str | None = None
    date: "date | None" = None


class Patent(BaseModel):
    id: str
    title: str = ""
    abstract: str = ""
    claims: list[str] = []
    description: list[Paragraph] = []
    published: date | None = None
    filed: date | None = None
    priority: date | None = None
