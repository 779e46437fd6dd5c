import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.claims.disclosures import PART_WORDS, parts, statements
from indexer.claims.pasting import pasted_claims
from indexer.words import words

FEATURES = ["A float with a magnet sits in the tank.", "A reed switch cuts the power when the float sinks."]


def features(text):
    assert not pasted_claims(text)
    return [one.text for one in statements(text) if one.is_feature]


@pytest.mark.parametrize(
    "template",
    [
        "Dry-boil guard\nInventors: A. Person\n\nProblem\nKettles boil dry.\n\nSolution\n1. {}\n2. {}",
        "# Dry-boil guard\n\n## Background\n\nKettles boil dry.\n\n## How it works\n\n* {}\n* {}",
        "Title: A guard comprising a float\nProblem: Users said so. That is bad.\nSolution: {} {}",
        "1. BACKGROUND\nKettles boil dry.\n2. DESCRIPTION OF THE INVENTION\n{}\n{}\n3. SIGNATURE\nA. Person",
        "1. What problem does it solve?\nKettles boil dry.\n2. How does it work?\nParts:\na) {}\nb) {}",
        "Background\nTwo kinds are sold:\n1. A pot comprising tin\n2. Urns, which rust\nOur guard\n{} {}",
        "Problem to be solved The kettle boils dry.\nDescription of the invention {}\n{}",
        "Title\nDry-boil guard\n{}\nStatus lamp\n{}",
        "1. {}\n2. {}",
        "{} {}",
    ],
)
def test_only_headings_names_and_background_are_no_features(template):
    assert features(template.format(*FEATURES)) == FEATURES


@pytest.mark.parametrize(
    "template",
    [
        "Background\nKettles boil dry.\n{} {}\nAdvantages\nIt is cheap.",
        "Problem\nKettles boil dry.\nNow describe the invention.\n{} {}\nCost\nIt is cheap.",
        "Background\nKettles boil dry.\n{} {}\nFunding\nThe firm paid.",
        "Problem and solution\n{} {}\nCost\nIt is cheap.",
        "A rival's patent says:\n1. A kettle comprising a fuse.\n\nWe do without. {} {}",
        "{} {}\nSee also\n1. US 5,000,000 (see claim 1)\n2. EP 1 000 000, claim 3",
        "{} {}\nKnown ones:\n1. An urn comprising a thermal fuse.\n2. A pot comprising a bimetal disc.",
        "{} {}\nMeetings\n1. Monday\n2. Cancelled",
        "A kettle comprising a guard is proposed. {} {}",
        "1. Give a title.\nGuard\n2. List all parts, including small ones.\n{} {}",
    ],
)
def test_where_in_doubt_a_sentence_is_a_feature(template):
    assert set(FEATURES) <= set(features(template.format(*FEATURES)))


def test_no_word_in_a_sentence_drops_it():
    said = ["Existing cables carry each complaint.", "During testing, two lines show who suffers from it."]
    assert features(" ".join(said)) == said


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "交底书\n背景技术\n1. 陶盆：易裂\n2. 布袋：易烂\n技术方案\n盆底设有阀。水多时阀打开。",
            ["盆底设有阀。", "水多时阀打开。"],
        ),
        (
            "1. Was ist neu?\nEin Docht ölt die Kette. Über ihm sitzt ein Tank.\n2. Wer weiß es?\nNiemand.",
            ["Ein Docht ölt die Kette.", "Über ihm sitzt ein Tank.", "Niemand."],
        ),
        (
            "Описание\nВ трубе лежит шланг. Лёд сжимает шланг.",
            ["В трубе лежит шланг.", "Лёд сжимает шланг."],
        ),
    ],
)
def test_disclosure_is_read_in_any_language(text, expected):
    assert features(text) == expected


def test_sentence_runs_on_past_a_margin():
    lines = ["The sorter drops each seed past two cameras and then a fast", "JetMaster valve. It clicks."]
    assert features("\n".join(lines)) == [f"{lines[0]} JetMaster valve.", "It clicks."]


def test_users_own_list_is_kept_whole():
    own = ["Today's date is printed on the lid.", "Background", "a float, comprising a magnet; and a stem"]
    assert features("\n".join(f"- {feature}" for feature in own)) == own


LINES = ["Background", "Title: Urn", "Solution", "It leaks.", "A lid", "and so", "Why?", "", "Hot tea. " * 40]


@given(st.lists(st.sampled_from(LINES)), st.integers(2, 5))
def test_parts_have_every_word_in_order(lines, most):
    found = parts("\n".join(lines), most)
    assert len(found) <= most
    assert " ".join(words(" ".join(found))).endswith(" ".join(words(" ".join(lines))))


def test_section_is_not_mixed_with_its_neighbours():
    form = "Send the form to the office. " * (PART_WORDS // 4)
    text = f"{form}\nSolution\n{' '.join(FEATURES)}\nRules\n{form}"
    assert "\n".join(["Solution", *FEATURES]) in parts(text, 9)
