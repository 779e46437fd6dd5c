"""Archives, folders, native records and plain text."""

import bz2
import gzip
import io
import json
import lzma
import random
import tarfile

import pytest

from indexer.readers import limits
from indexer.readers.files import InputFiles
from tests.fixtures.loading import entries, grant, jsonl, records, zipped
from tests.indexer.readers.test_tables import RESAVED

WEEK = (grant(1) + grant(2)).encode()


def tarred(members):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


PACKINGS = {
    "gz": gzip.compress,
    "xz": lzma.compress,
    "bz2": bz2.compress,
    "zip": lambda data: zipped({"a/week.dat": data, "a/D1.TIF": b"II*\0", "__MACOSX/a/._week": b"\0"}),
    "tar": lambda data: tarred({"week": data}),
    "zip in tar.gz": lambda data: gzip.compress(tarred({"week.zip": zipped({"week.xml": data})})),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_packed_file_is_recognised_by_content_in_a_stream(packing):
    assert records(PACKINGS[packing](WEEK), name="wrong.csv") == records(WEEK)


@pytest.mark.parametrize("packing", ["gz", "xz", "tar"])
def test_cut_archive_gives_what_came_before_the_cut_and_a_failure(packing):
    noise = random.Random(0)
    packed = PACKINGS[packing](
        jsonl(*({"id": f"p{n}", "title": noise.randbytes(200).hex()} for n in range(100)))
    )
    found = entries(packed[: len(packed) // 2])
    assert sum(bool(entry.patent) for entry in found) > 40
    assert "Download it again" in found[-1].reason


def test_tar_cut_between_two_members_is_a_failure():
    first, cut = entries(tarred({"a": grant(1).encode(), "b": grant(2).encode()})[:1536])
    assert (first.patent.id, cut.patent, cut.skipped) == ("US1B2", None, False)


def test_text_in_a_cut_archive_is_not_stored_in_part():
    text = " ".join(map(str, range(5000))).encode()
    assert [entry.patent for entry in entries(gzip.compress(b"Id: x\n" + text)[:-500])] == [None]


@pytest.mark.parametrize("packing", ["gz", "xz", "zip", "zip in tar.gz"])
def test_file_that_unpacks_beyond_the_limit_is_refused(monkeypatch, packing):
    monkeypatch.setattr(limits, "UNPACKED_FREELY", 500_000)
    assert "times its size" in entries(PACKINGS[packing](b'{"id": "x"}' + b"\n" * 3_000_000))[-1].reason


def test_endless_nesting_is_refused():
    data = WEEK
    for _ in range(limits.NESTING + 1):
        data = gzip.compress(data)
    assert "layers deep" in entries(data)[0].reason


@pytest.mark.parametrize(
    "bad",
    [
        b"{oops",
        b"[1]",
        b'{"title": "x"}',
        b'{"id": "x", "ipc": {"a": 1}}',
        b'{"id": "\xff"}',
        b"[" * 9000,
        b"x" * 99_000,
    ],
)
@pytest.mark.parametrize("position", [0, 1])
def test_bad_line_is_named_and_the_others_are_read(monkeypatch, bad, position):
    monkeypatch.setattr(limits, "DOCUMENT", 70_000)
    lines = [b'{"id": "a"}', b'{"id": "b"}']
    lines.insert(position, bad)
    found = entries(b"\n".join(lines))
    assert [entry.patent.id for entry in found if entry.patent] == ["a", "b"]
    assert [entry.place for entry in found if not entry.patent] == [f"file, line {position + 1}"]


@pytest.mark.parametrize("cpc", [["H01L 21/02", "G11B/85", "??"], "H01L 21/02; G11B/85; ??"])
def test_damaged_class_costs_the_record_no_more_than_cannot_be_read(cpc):
    (entry,) = entries(jsonl({"id": "a", "cpc": cpc}))
    assert entry.patent.cpc == ["H01L21/02", "G11B"]
    assert [warning.split("'")[1] for warning in entry.warnings] == ["G11B/85", "??"]


ROWS = [{"id": "a", "title": "Café"}, {"id": "b", "title": "Pot"}]


@pytest.mark.parametrize(
    "content",
    [
        jsonl(*ROWS).decode().replace("\n", "\r\n\r\n").encode("utf-16"),
        b"".join(b"\xef\xbb\xbf" + jsonl(row) for row in ROWS),
        jsonl(*ROWS).replace(b"\n", b""),
        json.dumps(ROWS, indent=2),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
    ],
)
def test_json_saved_another_way_gives_the_same_records(content):
    assert records(content) == records(jsonl(*ROWS))


def test_no_damage_to_a_real_file_raises_an_error(data):
    noise = random.Random(0)
    names = ["uspto-patdoc/USD435854S1.xml", "uspto-aps/US03937375.greenbook", "google-csv/gp-search-1.csv"]
    names += ["epo-publication-server/v1-5-1-A1-1.xml", "uspto-application-v4/US20050004437A1.xml"]
    samples = [(data / "formats" / name).read_bytes() for name in names]
    samples += [RESAVED["xlsx"], RESAVED["xls"], jsonl(*ROWS), *(pack(WEEK) for pack in PACKINGS.values())]
    for sample in samples * 20:
        damaged = bytearray(sample)
        for _ in range(noise.randint(1, 3)):
            at = noise.randrange(min(len(damaged), 4000))
            damaged[at : at + 1] = noise.choice(
                [b"", b" ", b"0", b"9", b"\n", b"\0", b'"', noise.randbytes(1)]
            )
        found = entries(bytes(damaged))
        assert found
        assert all(entry.patent or entry.reason for entry in found)


def test_misspelt_field_is_reported_once():
    found = entries(jsonl({"id": "a", "descripton": "x"}, {"id": "b", "descripton": "y"}))
    assert ["descripton" in "".join(entry.warnings) for entry in found] == [True, False]


def test_plain_text_is_a_record_named_by_its_file(tmp_path):
    (tmp_path / "Roe 2012.txt").write_text("On kettles\n\nKettles, as is known,\nwhistle.\n")
    (tmp_path / "b.txt").write_text("Id: 10.1000/1\nTitle: On lids\nDate: 16 April 2013\n\nLids shut.")
    named, headed = (entry.patent for entry in InputFiles([tmp_path]).read())
    assert (named.id, named.title, len(named.description)) == ("Roe 2012", "On kettles", 2)
    assert (headed.id, headed.title, str(headed.published)) == ("10.1000/1", "On lids", "2013-04-16")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b""),
        ("a.txt", b"%PDF-1.7 ..."),
        ("a.txt", bytes(range(256))),
        ("a.txt", b"\0\0\0\x18ftypmp42" * 40),
        ("a.txt", b"<html><body>Not found</body></html>"),
        ("a.jsonl", b"Gateway timeout " * 30),
        ("a.csv", b"a,b\n1,2\n"),
        ("a.dat", b"no patent"),
        ("a.docx", zipped({"[Content_Types].xml": "<a/>"})),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600)),
    ],
)
def test_file_in_no_known_format_fails_and_is_not_taken_for_prose(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert [(entry.patent, entry.skipped) for entry in InputFiles([tmp_path]).read()] == [(None, False)]


def test_folder_with_a_link_to_itself_is_read_once(tmp_path):
    (tmp_path / "week.xml").write_bytes(WEEK)
    (tmp_path / "again").symlink_to(tmp_path)
    assert [entry.id for entry in InputFiles([tmp_path]).read()] == ["US1B2", "US2B2"]
