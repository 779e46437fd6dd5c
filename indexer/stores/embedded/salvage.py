"""The records that a damaged store still holds.

Each segment is opened by itself, with an empty segment's files in place of its damaged ones. Only the file of
its records has no stand-in, so that is read in a child process, which it may crash.
"""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from uuid import UUID

import tantivy

from indexer.errors import ReadError
from indexer.query.tree import TEXT_FIELDS, And, Between, Has, Node
from indexer.readers.documents.child import in_child
from indexer.stores.embedded.checksums import COMMIT, Segment, is_sound, segments_of, size_of
from indexer.stores.embedded.documents import read_whole, read_words, schema
from indexer.stores.embedded.folder import engine_files
from indexer.stores.embedded.query import translate
from indexer.stores.format import derived
from indexer.stores.protocol import Stored

_WORD_FILES = {"term", "idx", "pos", "fieldnorm"}
"""They are of use only together."""
_READ_AT_ONCE, _AFTER_A_CRASH = 200, 20


class Salvage:
    """Its attributes are complete once `records` has ended. The records come without their pieces."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._files = folder, engine_files(folder).absolute()
        self.lost: list[str] = []
        """The ids of the records that cannot be read."""
        self.nameless = 0
        """How many more are lost, with their ids."""
        self.is_counted = True
        """Whether those are surely all."""
        self.doubts: list[str] = []
        """What else may be wrong, in sentences."""

    def records(self) -> Iterator[Stored]:
        segments, is_listed = self._segments()
        sound = {one: self._sound_files(one) for one in segments}
        if is_listed and all("del" in sound[one] for one in segments if "del" in one.files):
            yield from self._read(sound)
            return
        # Which records were replaced is no longer known, so of each id the one added last is taken.
        order = sorted(
            (one.added, n, one.patent.id) for n, one in enumerate(Salvage(self._folder)._read(sound))
        )
        newest = {id: n for _, n, id in order}
        yield from (one for n, one in enumerate(self._read(sound)) if newest.get(one.patent.id) == n)
        self.lost = [id for id in dict.fromkeys(self.lost) if id not in newest]
        self.doubts.append("The list of the current records is damaged, so a deleted record may be back.")

    def _segments(self) -> tuple[list[Segment], bool]:
        """Also says whether they are those of the commit. Where that is damaged, the folder's files tell."""
        found = {}
        for name in sorted({file.name[:32] for file in self._files.glob(f"{'[0-9a-f]' * 32}.*")}):
            numbers = (file.suffixes[0][1:] for file in self._files.glob(f"{name}.*.del"))
            size = size_of(self._files, name) if is_sound(self._files / f"{name}.fieldnorm") else 0
            found[name] = Segment(name, size, max(map(int, filter(str.isdecimal, numbers)), default=None))
        try:
            listed = segments_of((self._files / COMMIT).read_bytes())
        except (OSError, ValueError):
            listed, self.is_counted = [], bool(found) and all(one.size for one in found.values())
        if listed and all(one.name in found and found[one.name].size in (0, one.size) for one in listed):
            return listed, True
        if any(one.name not in found for one in listed):
            self.nameless += max(sum(one.size for one in listed) - sum(one.size for one in found.values()), 0)
        return list(found.values()), False

    def _sound_files(self, segment: Segment) -> set[str]:
        sound = {kind for kind, name in segment.files.items() if is_sound(self._files / name)}
        return sound if sound >= _WORD_FILES else sound - _WORD_FILES

    def _read(self, sound: dict[Segment, set[str]]) -> Iterator[Stored]:
        for segment in (one for one in sound if one.size):
            with tempfile.TemporaryDirectory(prefix="claimrank-") as folder:
                yield from self._of_segment(segment, sound[segment], Path(folder))

    def _of_segment(self, segment: Segment, sound: set[str], view: Path) -> Iterator[Stored]:
        _make_view(view, self._files, segment, sound)
        searcher = tantivy.Index.open(str(view)).searcher()
        by_id = {"order_by_field": "id"} if "fast" in sound else {}
        hits = searcher.search(tantivy.Query.all_query(), segment.size, **by_id).hits  # type: ignore[arg-type]
        ids = {address.doc: id if by_id else None for id, address in hits}
        _link(view, self._files / segment.files["store"])
        can_compare = "store" not in sound and sound >= {"fast", *_WORD_FILES}
        numbers, kept = sorted(ids), 0
        for start in range(0, len(numbers), _READ_AT_ONCE):
            some = numbers[start : start + _READ_AT_ONCE]
            for number, stored in zip(some, _read_safely(view, some, can_compare), strict=True):
                if stored and ids[number] in (None, stored.patent.id):
                    kept += 1
                    yield stored
                elif id := ids[number]:
                    self.lost.append(id)
                else:
                    self.nameless += 1
        if kept and "store" not in sound:
            unseen = "a capital or a punctuation mark" if can_compare else "a letter or a digit"
            self.doubts.append(
                f"{kept:,} records were read from the damaged {segment.files['store']}; in one of them, "
                f"{unseen} may be wrong."
            )


def _make_view(view: Path, files: Path, segment: Segment, sound: set[str]) -> None:
    """An index of this segment alone."""
    writer = tantivy.Index(schema(), str(view)).writer(num_threads=1)
    writer.add_document(tantivy.Document(id="stand-in"))
    writer.commit()
    writer.wait_merging_threads()
    for stand_in in list(view.glob(f"{'?' * 32}.*")):
        stand_in.rename(stand_in.with_stem(segment.name))
    for kind in sound:
        _link(view, files / segment.files[kind])
    deletes = {"num_deleted_docs": 1, "opstamp": segment.deleted_at} if "del" in sound else None
    alone = [{"segment_id": str(UUID(segment.name)), "max_doc": segment.size, "deletes": deletes}]
    (view / COMMIT).write_text(json.dumps(json.loads((view / COMMIT).read_bytes()) | {"segments": alone}))


def _link(view: Path, file: Path) -> None:
    (view / file.name).unlink(missing_ok=True)
    (view / file.name).symlink_to(file)


def _read_safely(view: Path, numbers: Sequence[int], compare: bool) -> list[Stored | None]:
    """None for each that cannot be read."""
    try:
        return in_child(_read_in_child, view, numbers, compare)
    except ReadError:
        if len(numbers) <= _AFTER_A_CRASH:
            return [None] * len(numbers)
    parts = (numbers[start : start + _AFTER_A_CRASH] for start in range(0, len(numbers), _AFTER_A_CRASH))
    return [stored for part in parts for stored in _read_safely(view, part, compare)]


def _read_in_child(view: Path, numbers: Sequence[int], compare: bool) -> list[Stored | None]:
    read: dict[int, Stored] = {}
    with suppress(BaseException):  # as a panic of Tantivy's is
        searcher = tantivy.Index.open(str(view)).searcher()
        for number in numbers:
            with suppress(BaseException):
                stored = read_whole(document := searcher.doc(tantivy.DocAddress(0, number)))
                if not compare or searcher.search(_as_indexed(stored, document), 1).hits:
                    read[number] = replace(stored, pieces=[])
    return [read.get(number) for number in numbers]


def _as_indexed(stored: Stored, document: tantivy.Document) -> tantivy.Query:
    """Finds the record only if its words, dates, classes and numbers are those that were indexed."""
    patent, fields = stored.patent, schema()
    values = derived(patent, len(stored.pieces)) | patent.model_dump(include={"ipc", "cpc", "filed"})
    facts: list[Node] = [Has("id", (patent.id,))]
    facts += [Between(name, day, day) for name, day in values.items() if isinstance(day, date)]
    facts += [Has(name, (one,)) for name in ("ipc", "cpc", "cites", "number") for one in values.get(name, ())]
    queries = [translate(And(tuple(facts)), fields)]
    for name in TEXT_FIELDS:
        if len(words := read_words(document, name).split()) > 1:
            queries.append(tantivy.Query.phrase_query(fields, name, [*words]))
        elif words:
            queries.append(tantivy.Query.term_query(fields, name, words[0]))
    return tantivy.Query.boolean_query([(tantivy.Occur.Must, query) for query in queries])
