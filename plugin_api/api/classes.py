"""The request and result of looking classes up in the scheme."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from plugin_api.api.search import Model, Request


class ClassesRequest(Request):
    """With neither `query` nor `codes`, the sections."""

    query: Annotated[str, Field(max_length=500)] | None = None
    """Words of a title, or one class."""
    codes: Annotated[list[Annotated[str, Field(max_length=120)]], Field(max_length=1000)] | None = None
    """Those that the scheme lacks are left out. `top` does not limit them."""
    top: Annotated[int, Field(ge=1, le=1000)] = 20

    @model_validator(mode="after")
    def _one_question(self) -> Self:
        if self.query and self.codes:
            raise ValueError("give query or codes, not both")
        return self


class TitledClass(Model):
    code: str
    title: str


class PlacedClass(TitledClass):
    parents: list[TitledClass]
    """From the section down."""
    children: list[TitledClass]


class ClassesResult(Model):
    total: int
    classes: list[PlacedClass]
    partial: bool = False
    """No class has all the words, so these are the ones with the most."""
