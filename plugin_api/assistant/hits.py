"""A search's result in brief. Only texts and lists shrink: dates, labels, caveats and warnings stay whole."""

from plugin_api.api.search import Hit, Member, Reference, SearchResult
from plugin_api.assistant.answers import ROOM, Answer, cut, size, some

MAX_HITS = 50
_EXCERPT_SIZES = (450, 350, 280, 220, 160, 100, 0)
"""In bytes. The other texts and lists shrink in step."""


def brief(result: SearchResult, offset: int) -> Answer:
    """No hit is left out to save room, since a matter notes each as shown."""
    for room in _EXCERPT_SIZES:
        answer = _head(result, room)
        answer["hits"] = [_hit(hit, room) for hit in result.hits]
        if result.has_more:
            answer["more"] = f"Call again with offset={offset + len(result.hits)}"
            answer["more"] += f", continues={answer['search']}" if answer["search"] else ""
        if size(answer) <= ROOM * max(1, len(result.hits) / 10):
            break
    return answer


def reference(document: Reference, room: int) -> Answer:
    is_plain = document.art_note == f"Published {document.published}."
    return {
        "id": document.id,
        "title": cut(document.title, max(room // 2, 60)),
        "applicant": cut("; ".join(document.applicants), room // 6),
        "published": document.published or "no exact date",
        "filed": document.filed,
        "priority": document.priority if document.priority != document.filed else None,
        "art": document.art,
        "art_note": None if is_plain else document.art_note,
        "note": document.note,
    }


def _head(result: SearchResult, room: int) -> Answer:
    claim, patent, most = result.claim, result.patent, room // 90
    head = {
        "search": getattr(result, "search", None),
        "warnings": result.warnings,
        "nothing_close": result.nothing_close_note,
        "before": result.before or "none: the hits may be too late to be prior art",
        "filters": result.filters,
        "query": cut(result.query, 200 + room),
        "claims_searched": some([one.number for one in result.claims if one.number], 20),
        "claims_not_searched": some(result.other_claims, 20),
        "read_as_disclosure": bool(claim and claim.disclosure),
        "matched": f"over {result.matched}" if result.matched_more else result.matched,
        "read_by_model": result.reranked if result.model else None,
        "main_groups": [
            f"{group.code} ({group.hits}) {cut(result.class_titles.get(group.code), room // 6)}".strip()
            for group in result.main_groups[:most]
        ],
        "facets": {
            name: some([f"{cut(one.value, 60)} ({one.count})" for one in values], max(most, 2))
            for name, values in (result.facets or {}).items()
        },
    }
    if patent:
        head["patent"] = {
            "id": patent.id,
            "filed": patent.filed,
            "priority": patent.priority,
            "own_relatives_that_may_be_art": some(list(map(_member, patent.relatives)), max(most, 3)),
            "cites_but_not_in_store": some([cut(id, 60) for id in patent.cited_not_in_store], most),
        }
    return head


def _hit(hit: Hit, room: int) -> Answer:
    passage, cited = hit.passages[0] if hit.passages else None, hit.cited
    return (
        {"rank": hit.rank}
        | reference(hit, room)
        | {
            "match": hit.match,
            "language": hit.language if hit.language != "en" else None,
            "english_relative": hit.english_relative and _member(hit.english_relative),
            "already_cited": cited and (" ".join(filter(None, (cited.by, cited.category))) or True),
            "family": some(list(map(_member, hit.family)), room // 150),
            "classes": (hit.cpc or hit.ipc)[: room // 150],
            "at": (room and (cut(passage.location, 120) if passage else hit.abstract and "Abstract")) or None,
            "excerpt": cut(passage.excerpt if passage else hit.abstract, room),
        }
    )


def _member(member: Member) -> str:
    return ", ".join(map(str, filter(None, (member.id, member.published, member.art or member.art_note))))
