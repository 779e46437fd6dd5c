"""Looking classes up in the scheme, by code or by the words of their titles."""

from contextlib import suppress

from indexer.errors import InputError, NotFoundError
from indexer.query.classes import classified
from indexer.records.classes import is_subgroup, main_group
from indexer.records.scheme import HOW_TO_LOAD, ClassHeading, Scheme, open_scheme
from indexer.records.scheme_search import find_places
from plugin_api.api.classes import ClassesRequest, ClassesResult, PlacedClass, TitledClass


def find_classes(request: ClassesRequest) -> ClassesResult:
    with open_scheme() as scheme:
        if not scheme:
            raise NotFoundError(f"No class scheme is loaded. Load it with {HOW_TO_LOAD}.")
        query = (request.query or "").strip()
        if query and (heading := _as_class(scheme, query)):
            headings = [heading]
        elif query:
            places, partial = find_places(scheme, query)
            classes = [_placed(scheme, scheme.at(place)) for place in places[: request.top]]
            return ClassesResult(total=len(places), classes=classes, partial=partial)
        elif request.codes is not None:
            headings = [found for code in request.codes if (found := scheme.heading(_code(code)))]
        else:
            headings = scheme.children(None)
        return ClassesResult(total=len(headings), classes=[_placed(scheme, one) for one in headings])


def _code(text: str) -> str:
    return classified("cpc", text).code


def _as_class(scheme: Scheme, query: str) -> ClassHeading | None:
    """None if the query is words. B12 is, since the scheme has no such class."""
    code = ""
    with suppress(InputError):
        code = _code(query)
    heading = scheme.heading(code) if code else None
    if not heading and len(code) > 3:
        advice = f"; try its main group, {main_group(code)}" if is_subgroup(code) else ""
        raise NotFoundError(f"The class scheme lacks {code}, which may have been retired{advice}.")
    return heading


def _placed(scheme: Scheme, heading: ClassHeading) -> PlacedClass:
    parents, children = (
        [TitledClass(code=other.code, title=other.title) for other in others]
        for others in (scheme.parents(heading), scheme.children(heading))
    )
    return PlacedClass(code=heading.code, title=heading.title, parents=parents, children=children)
