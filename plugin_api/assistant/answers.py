"""Keeping an answer short. An assistant pays for every byte, and its client may cut a long answer unasked."""

import json
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field

ROOM = 9_400
"""In bytes on the wire. With the protocol's envelope, that is under 10 kB."""

Answer = dict[str, Any]
Offset = Annotated[int, Field(ge=0, le=1_000_000, description="For the next page, as `more` gives it.")]


def as_text(answer: Answer) -> str:
    """JSON, so that no text of a patent can pass for a part of the answer."""
    return json.dumps(_without_blanks(answer), ensure_ascii=False, separators=(",", ":"), default=str)


def size(value: Answer | str) -> int:
    """As the protocol's own JSON carries it, at worst: with all but ASCII escaped."""
    return len(json.dumps(value if isinstance(value, str) else as_text(value))) - 2


def start_of(text: str, room: int) -> str:
    """As much as fits, up to the end of a word if the text has spaces."""
    fitting = bisect_right(range(1, min(len(text), room) + 1), room, key=lambda end: size(text[:end]))
    space = text.rfind(" ", fitting // 2, fitting + 1)
    return text[:space] if space > 0 and fitting < len(text) else text[:fitting]


def in_parts(text: str, room: int) -> Iterator[str]:
    while text:
        yield (start := start_of(text, room))
        text = text[len(start) :].lstrip()


def cut(text: str | None, room: int) -> str:
    start = start_of(text or "", room)
    return start if start == (text or "") else start and f"{start} …"


def some(items: Sequence[Any], most: int) -> list[Any]:
    return [*items[:most], *([f"{len(items) - most:,} more"] if items[most:] else [])]


def paged(head: Answer, lists: Mapping[str, Sequence[Any]], offset: int) -> Answer:
    """The head, and as much of the lists as fits. `offset` counts through all of them, in order."""
    items = [(name, item) for name, each in lists.items() for item in each]
    answer, room = dict(head), ROOM - 200 - size(head)
    for place, (name, item) in enumerate(items[offset:], offset):
        room -= size({"": item})
        if room < 0 and place > offset:
            return answer | {"more": f"{len(items) - place:,} more: call again with offset={place}"}
        answer.setdefault(name, []).append(item)
    if offset and offset >= len(items):
        answer["more"] = f"There is nothing at this offset: the last is {max(len(items) - 1, 0)}."
    return answer


def _without_blanks(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            name: _without_blanks(one)
            for name, one in value.items()
            if name == "hits" or (one is not False and one not in (None, "", [], {}))
        }
    return list(map(_without_blanks, value)) if isinstance(value, list | tuple) else value
