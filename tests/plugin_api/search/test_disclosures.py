"""All of a disclosure is searched, wherever in it the invention stands."""

import pytest

from indexer.records.patent import Patent
from indexer.records.pictures import PICTURE

INVENTION = (
    "The beehive has a scale under the brood box. A radio reports a sudden loss of weight to the keeper, "
    "who then knows that the bees have swarmed."
)
GERMAN = "Ein Bienenstock hat eine Waage unter dem Brutraum, die das Schwärmen der Bienen per Funk meldet."
# Each of these words is longer and more frequent than those of the invention.
FORM = "Rules\n" + " ".join(f"See subparagraph{n} of subparagraph{n}." for n in range(200))
THINGS = ["gate", "trough", "ladder", "barrow"]


@pytest.fixture(scope="module")
def searcher(tmp_path_factory, searcher_for):
    opened = searcher_for(tmp_path_factory.mktemp("store"))
    others = [Patent(id=thing, abstract=f"The {thing} has a frame of low weight.") for thing in THINGS]
    dye = Patent(id="US2B2", claims=[f"1. A dye of the formula {PICTURE}."], filed="2020-01-01")
    opened.index([*others, dye, Patent(id="US1B2", abstract=INVENTION), Patent(id="DE1A1", abstract=GERMAN)])
    return opened


@pytest.mark.parametrize("after", ["", FORM], ids=["end", "middle"])
def test_invention_in_a_long_form_is_found_by_words_by_meaning_and_by_the_model(searcher, after):
    text = f"{FORM}\nDescription\n{INVENTION}\n{after}".strip()
    by_words, result = searcher.search(claim=text, no_rerank=True), searcher.search(claim=text)
    assert (by_words.hits[0].id, by_words.claim.text, by_words.claim.disclosure) == ("US1B2", text, True)
    assert {hit.id: hit.match for hit in result.hits[:2]} == {"US1B2": "close", "DE1A1": None}


def test_stored_claim_with_an_unread_picture_warns(searcher):
    assert PICTURE in searcher.search(patent="US2B2", no_rerank=True).warnings[0]


def test_art_for_the_background_stands_below_art_for_the_invention_and_says_so(searcher):
    background = "A garden gate has a frame of low weight, and the frame of a gate is hung on two hinges."
    text = f"{FORM}\nBackground\n{background}\nDescription\n{INVENTION}"
    hits = searcher.search(claim=text).hits
    assert [hit.id for hit in hits[:3]] == ["US1B2", "DE1A1", "gate"]
    assert hits[2].reasons[0].startswith("found for the background “Background A garden gate")


def test_dates_and_lone_figures_of_a_disclosure_are_searched(searcher):
    text = f"14/01/2026\n{INVENTION}\nLoss in grams\n550"
    assert searcher.search(claim=text, no_rerank=True).claim.text == text


@pytest.mark.parametrize(
    ("around", "warning"),
    [
        ("My idea is to weigh the hive and to call its keeper.\nClaims\n{}", "Only the claims"),
        ("Main request\n{0}\nAuxiliary request 1\n{0}", "starts again"),
    ],
)
def test_what_stands_beside_the_claims_is_not_dropped_unsaid(searcher, around, warning):
    claims = "1. A hive comprising a scale.\n2. The hive of claim 1, in pine."
    assert warning in searcher.search(claim=around.format(claims), no_rerank=True).warnings[0]
