"""The request and result of suggesting classes."""

from typing import Annotated

from pydantic import Field

from plugin_api.api.search import Claim, Model, Request


class ClassifyRequest(Request):
    claim: Claim
    top: Annotated[int, Field(ge=1, le=1000)] = 5


class Suggestion(Model):
    code: str
    probability: float
    """Each subclass is judged alone, so these need not add up to 1."""


class ClassifyResult(Model):
    scheme: str
    classes: list[Suggestion]
