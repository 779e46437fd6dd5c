"""The routes for classes: suggesting them for a claim, and looking them up in the scheme."""

from typing import Annotated

from fastapi import Path

from indexer.errors import NotFoundError
from plugin_api.api.classes import ClassesRequest, ClassesResult, PlacedClass
from plugin_api.api.classify import ClassifyRequest, ClassifyResult
from plugin_api.http.work import CLAIM, Job, api_router, example
from plugin_api.search.classes import find_classes
from plugin_api.search.classify import classify

router = api_router()


@router.post("/v1/classify")
async def suggest_classes(body: Annotated[ClassifyRequest, example(claim=CLAIM)], job: Job) -> ClassifyResult:
    """The subclasses and main groups that a claim most likely belongs to."""
    return await job.run(lambda: classify(body, job.searcher.settings, job.searcher.open_store))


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
