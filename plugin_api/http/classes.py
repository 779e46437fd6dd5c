"""The routes for classes: suggesting them for a claim, and looking them up in the scheme."""

from typing import Annotated

from fastapi import Path

from indexer.errors import NotFoundError
from plugin_api.api.classes import ClassesRequest, ClassesResult, PlacedClass
from plugin_api.api.classify import ClassifyRequest, ClassifyResult
from plugin_api.classes.finding import find_classes
from plugin_api.classes.suggesting import classify
from plugin_api.http.routes import CLAIM, Routes, example
from plugin_api.searcher import Searcher

router = Routes()


@router.job("/v1/classify")
def suggest_classes(
    body: Annotated[ClassifyRequest, example(claim=CLAIM)], searcher: Searcher
) -> ClassifyResult:
    """The subclasses and main groups that a claim most likely belongs to."""
    return classify(body, searcher)


@router.post("/v1/classes")
def classes(body: Annotated[ClassesRequest, example(query="battery cooling")]) -> ClassesResult:
    """Classes with their titles, parents and children, by code or by the words of their titles."""
    return find_classes(body)


@router.get("/v1/classes/{code:path}")
def one_class(code: Annotated[str, Path(max_length=120, examples=["H01M10/60"])]) -> PlacedClass:
    """One class with its title, parents and children."""
    if not (found := find_classes(ClassesRequest(codes=[code])).classes):
        raise NotFoundError(f"The class scheme lacks {code}.")
    return found[0]
