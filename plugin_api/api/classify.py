"""The request and result of suggesting classes."""

from typing import Annotated

from pydantic import Field

from plugin_api.api.search import Model, Request, TypedClaim


class ClassifyRequest(Request):
    claim: TypedClaim
    top: Annotated[int, Field(ge=1, le=1000)] = 5
    model_only: bool = False
    """Leave out what the classes of the store's best matches say."""


class Suggestion(Model):
    code: str
    probability: float
    """Each class is judged alone, so these need not add up to 1."""
    title: str | None = None
    """Null until the class scheme is loaded."""


class ClassifyResult(Model):
    scheme: str
    classes: list[Suggestion]
    """Subclasses."""
    groups: list[Suggestion] = Field(default_factory=list)
    """Main groups, which only the best matches can suggest."""
    matches: int = 0
    """How many stored records gave their classes."""
    warnings: list[str] = Field(default_factory=list)
