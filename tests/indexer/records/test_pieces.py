from itertools import islice

from hypothesis import given
from hypothesis import strategies as st

from indexer.records.patent import Patent
from indexer.records.pieces import MAX_CHARACTERS, patent_cuts, rejoin, slice_patent, slice_text, split_at
from tests.fixtures.loading import read_path

WORDS = ["valve", "Seat", "ends.", "FIG.", "3.5", "e.g.", "(shown).", "Why?", "µm", "a", "aa"]
GAPS = [" ", " ", " ", "  ", "\n", "\t", "\xa0", "\u2003"]


@st.composite
def descriptions(draw):
    rng = draw(st.randoms(use_true_random=True))
    lengths = draw(st.lists(st.integers(0, 700), min_size=1, max_size=8))
    return ["".join(rng.choice(WORDS) + rng.choice(GAPS) for _ in range(length)) for length in lengths]


def sentences(count, words=30):
    return " ".join(f"Sentence {n} {'word ' * (words - 3)}ends." for n in range(count))


@given(descriptions())
def test_slicing_loses_no_word_and_keeps_pieces_between_100_and_200(paragraphs):
    pieces = slice_patent(Patent(id="X", description=paragraphs))
    words = " ".join(paragraphs).split()
    assert [word for piece in pieces for word in piece.text.split()] == words
    assert all(min(100, len(words)) <= len(piece.text.split()) <= 200 for piece in pieces)


def test_real_patents_are_covered_verbatim_and_the_same_way_from_stored_cuts(data):
    for patent in islice(read_path(data / "formats/uspto-grant-v4/ipg130416.small.xml"), 10):
        whole, pieces = "\n".join(p.text.strip() for p in patent.description), slice_patent(patent)
        assert all(piece.text in whole for piece in pieces)
        assert " ".join(piece.text for piece in pieces).split() == whole.split()
        assert slice_patent(patent, patent_cuts(patent)) == pieces


def test_pieces_end_at_sentence_ends():
    pieces = slice_text(sentences(40))
    assert len(pieces) > 5
    assert all(piece.text.startswith("Sentence") and piece.text.endswith("ends.") for piece in pieces)


def test_an_abbreviation_ends_no_sentence():
    text = "word " * 104 + "in FIG. 3 and U.S. Pat. No. 5 it ends. " + "Next " * 150
    assert slice_text(text)[0].text.endswith("it ends.")


def test_pieces_keep_the_numbers_of_the_paragraphs_they_touch():
    lengths = {"0001": 2, "0002": 2, "0003": 9}
    patent = Patent(id="X", description=[{"number": n, "text": sentences(c)} for n, c in lengths.items()])
    assert [piece.numbers for piece in slice_patent(patent)] == [("0001", "0002"), ("0003",), ("0003",)]


def test_without_a_description_abstract_and_claims_are_read_and_a_title_never_is():
    (piece,) = slice_patent(Patent(id="X", title="T", abstract="A valve.", claims=["1. A seat."]))
    assert (piece.section, piece.text) == ("abstract", "A valve.\n1. A seat.")
    assert slice_patent(Patent(id="X", title="A valve")) == []


def test_text_without_spaces_makes_pieces_of_bounded_length():
    text = "Start " + "弁座" * 9000 + " end"
    pieces = slice_text(text)
    assert max(len("".join(piece.text.split())) for piece in pieces) <= MAX_CHARACTERS
    assert "".join("".join(piece.text.split()) for piece in pieces) == "".join(text.split())


@given(descriptions(), st.sampled_from(["", " ", "\n", "x" * 9000]))
def test_the_pieces_and_their_gaps_give_back_the_paragraphs_and_the_cuts(paragraphs, edge):
    patent = Patent(id="x", description=[edge + text for text in ["A valve.", *paragraphs]])
    texts, cuts = [paragraph.text for paragraph in patent.description], patent_cuts(patent)
    pieces, gaps = split_at(texts, cuts)
    assert [piece.split() for piece in pieces] == [piece.text.split() for piece in slice_patent(patent)]
    assert rejoin(pieces, gaps, [len(text) for text in texts]) == (texts, cuts)
