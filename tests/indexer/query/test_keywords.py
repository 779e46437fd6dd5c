"""The keyword language: what is read, what is refused, and what every store finds."""

import random
import re
from contextlib import closing
from functools import cache
from itertools import product
from string import ascii_lowercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.errors import InputError
from indexer.prefilter.terms import claim_terms
from indexer.query import parse
from indexer.query.matching import is_near, word_pattern
from indexer.query.tree import SECTIONS, And, Near, Not, Or, QueryPhrase
from indexer.records.patent import Patent
from indexer.stores import open_store
from indexer.stores.cluster import proximity as cluster_proximity
from indexer.stores.protocol import Filters
from indexer.words import words
from tests.fixtures.stores import drop

SPELLINGS = {
    "a AND b": ["a b", "a and b", "a & b", "a; b", "A\nB"],
    "a AND NOT b": ["a NOT b", "a andnot b", "a -b", "a !b", "a –b"],
    "(a OR b) AND c": ["(a | b) c", "（a OR b） c"],
    "(a NEAR3 b)": ["a prox/distance<3 b", "a NEAR/3 b", "a near3 b", "a prox/distance<=2 b"],
    "(a ADJ3 b)": ["a ADJ/3 b", "a prox/distance<3/ordered b"],
    '"lithium ion"': ["lithium-ion", "“Lithium ion”", "lithium ADJ ion"],
    '((a OR b*) NEAR2 "c d")': ["(a OR b$) NEAR2 c ADJ d"],
    "((a NEAR2 b) ADJ3 c)": ["a NEAR2 b ADJ3 c"],
    "(a NEAR2 (d OR (b ADJ3 c)))": ["a NEAR2 (b ADJ3 c OR d)"],
    "(a NEAR5 ((b NEAR2 c) ADJ1 d))": ["a NEAR5 (b NEAR2 c) ADJ d"],
    "title=((a ADJ2 b) NEAR9 c)": [
        "ti=((a ADJ2 b) NEAR9 c)",
        "(a ADJ2 b).ti. NEAR9 c",
        "a ADJ2 b NEAR9 ti=c",
    ],
    "batter??": ["batter$2"],
    '"near" AND infrared': ["near infrared"],
    "title=a AND title=b": ["TI=(a b)", "(a AND b).ti.", 'ti all "a b"', "title:a ti = b"],
    "title=(a NEAR3 b)": ["ti=a prox/distance<3 ti=b", "(a NEAR3 b).TI."],
    "title,abstract=a": ["ta=a", "a.ti,ab."],
    "claims=a OR description=b": ["a.clm. OR desc=b"],
    "cpc=G06T1/20": ["cpc=G06T 1/20", "g06t1/20.cpc."],
    "ipc=G06T1/00": ["ipc=G06T1", "ipc=G06T1/$", "ipc=G06T1/00/low"],
    "number=US8420883B2": ["pn=US 8,420,883 B2", "pn=US-8420883-B2"],
    "country=US": ["pn=US", "country:us"],
    "published=2010-01-01..2012-12-31": [
        'pd within "2010 2012"',
        "@pd>=20100101<2013",
        "pd=2010:2012",
        "pd:[2010 TO 2012]",
    ],
    "filed>=2010-04-01": ["ad>201003", "ad:>2010-03", "ad:[2010-04 TO *]"],
    "cpc=G06T1/20/exact": ["cpc=G06T 1/20/EXACT", "cpc=G06T000120/exact"],
    "number=US7000001 OR number=EP1004359": ["pn=US7000001,EP1004359", "pn=(7,000,001 OR EP 1004359)"],
    "cites=US7000001 AND citedby=EP1004359B1": ["ct=7,000,001 citedby=EP-1004359-B1"],
    'family="manual.txt" AND family=1234567': [],
    "kind=B OR kind=A1": ["kd=b*,a1"],
    "application=US12345678": ["application=12/345,678", 'apn="US 12/345,678"'],
    '"air bag" OR airbag': ["air_bag"],
    "inventor=smith AND inventor=john": ["in=(Smith, John)"],
    "kettle": ["EN_ALLTXT:(kettle)"],
}
REFUSALS = {
    "a OR b AND c": "character 8 (a OR b ▶AND c): search tools differ on AND and OR without brackets; "
    "write either (a OR b) AND c or a OR (b AND c).",
    "a b OR c": "either a AND (b OR c) or (a AND b) OR c",
    "a OR b NOT c": "either (a OR b) AND NOT c or a OR (b AND NOT c)",
    "x CL=a": "(x ▶CL=a): cl= is the claims in Google and a class in Espacenet",
    "optical near field": 'write NEAR1, or "near" in quotes',
    "a AND OR b": "character 7",
    "a AND": "character 6 (a AND▶): a word is missing",
    "a (b (c)": "character 3 (a ▶(b (c)): this bracket is never closed",
    "a) b": "never opened",
    'a "b c': "quotation mark is never closed",
    "tittle=a": "no field 'tittle'",
    "a *": "the truncation * is too broad",
    "a SAME b": "sentences and paragraphs are not indexed",
    "a NEAR0 b": "1 to 100",
    "(a AND b) NEAR2 c": "not a AND b",
    "(a NOT b) NEAR2 c": "not a AND NOT b",
    "(a OR pd=2010) NEAR2 c": "not a OR published=",
    "ti=(a ADJ2 b) NEAR2 ab=c": "the same field",
    " ADJ2 ".join("a" * 2000): "may join 10 words",
    " NEAR2 ".join("a" * 10): "over 256 ways",
    " ADJ ".join(['(a OR "b c")'] * 40): "over 256 ways",
    "ti=a NEAR2 ab=b": "the same field",
    "cpc=G06F1*": "cannot be truncated",
    "a NEAR b": "NEAR needs a distance",
    "pn=(US7000001 US7000002)": "write OR between",
    "kind=B22": "no kind code",
    "application=345678": "no whole application number",
    "pd=04/05/2013": "more than one date",
    "ti>2010": "holds no date",
    "(" * 500 + "a" + ")" * 500: "nested 30 deep",
    "a " * 20_000: "the limit is 20,000",
}


@pytest.mark.parametrize("meaning", SPELLINGS)
def test_each_offices_spelling_is_echoed_in_one_form(meaning):
    assert {str(parse(text)) for text in [meaning, *SPELLINGS[meaning]]} == {meaning}


@pytest.mark.parametrize(("text", "message"), REFUSALS.items(), ids=[text[:20] for text in REFUSALS])
def test_a_refusal_names_its_place_and_cause(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse(text)


def test_any_typing_is_parsed_or_refused_in_one_line():
    parts = ["AND", "or", "NOT", "NEAR2", "adj", "ti=", ".ab.", "pd", "pn=", "cpc=", "all", "2010", "G06F"]
    parts += [*'ab()"*?$<>=:.,-/é泵\n', *" " * 12]
    rng = random.Random(0)
    for _ in range(4000):
        try:
            node = parse("".join(rng.choices(parts, k=rng.randint(1, 7))))
        except InputError as error:
            node = str(error)
        assert "\n" not in str(node)


def test_words_are_letters_and_digits_without_case_or_accents():
    text = "User's 3.5 µm CO₂-Straße naïve nai\u0308ve Søren ﬁlm hy\u00addrogen Acme™ a_b 电池x " + "g" * 300
    expected = "user s 3 5 μm co2 strasse naive naive soren film hydrogen acme a b 电 池 x " + "g" * 100
    assert " ".join(words(text)) == expected


def test_a_voiced_kana_is_another_letter_however_it_is_written():
    assert words("ガス") == words("ｶﾞｽ") == words("カ\u3099ス") != words("カス")
    assert words("パン") != words("バン")


def test_a_hangul_syllable_is_one_letter_however_it_is_written():
    assert words("전지") == words("\u110c\u1165\u11ab\u110c\u1175") == ["전지"]


@given(st.text())
def test_splitting_words_again_changes_nothing(text):
    assert words(" ".join(words(text))) == words(text)


VOCABULARY = ["cell", "cells", "cellar", "cel", "anode", "node", "the", "and", "3", "μm", "pump", "pumps"]
PATTERNS = ["cel*", "cell?", "cell#", "*ode", "p*s", "μ*", "?node", "absent"]


@cache
def fits(pattern, word):
    return re.fullmatch(pattern.replace("?", ".?").replace("*", ".*").replace("#", "."), word)


def spans(run, text):
    """Every stretch of the text that a phrase or a proximity can stand for."""
    if isinstance(run, Near):
        left, right = ({span for one in side for span in spans(one, text)} for side in (run.left, run.right))
        pairs = [*product(left, right), *([] if run.ordered else product(right, left))]
        return {(a[0], b[1]) for a, b in pairs if 0 <= b[0] - a[1] < run.distance}
    starts = range(len(text) - len(run) + 1)
    return [
        (start, start + len(run))
        for start in starts
        if all(any(fits(pattern, text[start + i]) for pattern in slot) for i, slot in enumerate(run))
    ]


def naive(node, sections):
    match node:
        case And(parts) | Or(parts):
            return (all if isinstance(node, And) else any)(naive(part, sections) for part in parts)
        case Not(part):
            return not naive(part, sections)
        case QueryPhrase(fields, run):
            return any(spans(run, sections[field]) for field in fields)
        case Near(fields):
            return any(spans(node, sections[field]) for field in fields)


def random_node(rng, depth):
    def run():
        return tuple(
            tuple(rng.sample(VOCABULARY + PATTERNS, rng.choice([1, 1, 2])))
            for _ in range(rng.choice([1, 1, 1, 2, 3]))
        )

    def side():
        return tuple(run() for _ in range(rng.choice([1, 1, 2])))

    fields = rng.choice([SECTIONS, SECTIONS, ("title",), ("abstract", "claims"), ("description",)])
    kind = rng.choice([QueryPhrase, Near, Near, *([And, Or, Not] if depth else [])])
    if kind is QueryPhrase:
        return QueryPhrase(fields, run())
    if kind is Near:
        return Near(fields, side(), side(), rng.choice([1, 2, 3, 4, 5, 6, 60]), rng.random() < 0.5)
    if kind is Not:
        return Not(random_node(rng, depth - 1))
    return kind(tuple(random_node(rng, depth - 1) for _ in range(rng.randint(2, 3))))


def test_proximity_judged_on_the_text_agrees_with_a_naive_matcher():
    rng = random.Random(3)
    nears = [node for _ in range(1500) if isinstance(node := random_node(rng, 0), Near)]
    outcomes = []
    for near in nears:
        text = rng.choices(rng.sample(VOCABULARY, 6), k=rng.randint(0, 25))
        outcomes.append(is_near(near, "  ".join(text)))
        assert outcomes[-1] == naive(near, dict.fromkeys(SECTIONS, text)), (str(near), text)
    assert 100 < sum(outcomes) < len(outcomes) - 100


@given(st.text("ab*?#", min_size=1, max_size=7), st.text("ab", min_size=1, max_size=8))
@settings(max_examples=500)
def test_a_truncation_that_does_not_backtrack_matches_the_same_words(pattern, word):
    assert bool(re.fullmatch(word_pattern(pattern), word)) == bool(fits(pattern, word))


def found(store, node):
    node = parse(node) if isinstance(node, str) else node
    matches = store.matches(None, Filters(keywords=node), 1000)
    assert matches.total == len(matches.heads)
    return sorted(head.record.id for head in matches.heads)


def test_every_store_agrees_with_a_naive_matcher(store):
    rng = random.Random(7)

    def written(text):
        return "".join(rng.choice([word, word.upper()]) + rng.choice(" -,.'/") for word in text)

    texts = {
        f"d{n:02}": {name: rng.choices(rng.sample(VOCABULARY, 5), k=rng.randint(0, 9)) for name in SECTIONS}
        for n in range(40)
    }
    for half in (list(texts)[:20], list(texts)[20:]):
        store.write(
            [
                Patent(
                    id=id,
                    title=written(texts[id]["title"]),
                    abstract=written(texts[id]["abstract"]),
                    description=[
                        written(texts[id]["description"][:4]),
                        written(texts[id]["description"][4:]),
                    ],
                ).model_copy(update={"claims": [written(texts[id]["claims"])]})
                for id in half
            ]
        )
    sizes = set()
    for _ in range(80):
        node = random_node(rng, 2)
        expected = [id for id in texts if naive(node, texts[id])]
        assert found(store, node) == expected, str(node)
        echo = parse(str(node))
        assert [id for id in texts if naive(echo, texts[id])] == expected, str(node)
        sizes.add(len(expected))
    assert len(sizes) > 15


def random_nested(rng, operands):
    """So few words that they repeat at every turn, which is where engines lose matches."""

    def side(operands):
        choices = [random_nested(rng, operands)] if operands > 1 else []
        for _ in range(rng.choice([0, 0, 0, 1]) if choices else rng.choice([1, 1, 1, 2])):
            length = rng.choice([1, 1, 1, 2])
            slots = [rng.sample(["a", "ab", "b", "c", "a*"], rng.choice([1, 1, 1, 2])) for _ in range(length)]
            choices.append(tuple(map(tuple, slots)))
        return tuple(choices)

    on_the_left = rng.randint(1, operands - 1)
    fields = rng.choice([SECTIONS, ("abstract",)])
    distance = rng.choice([1, 1, 2, 3, 4, 9])
    return Near(fields, side(on_the_left), side(operands - on_the_left), distance, rng.random() < 0.6)


def test_nested_proximity_is_exact_on_every_store(store):
    rng = random.Random(11)
    texts = {
        f"d{n:03}": {name: rng.choices(["a", "ab", "b", "c", "x"], k=rng.randint(0, 14)) for name in SECTIONS}
        for n in range(100)
    }
    written = {
        id: {name: " ".join(text) for name, text in sections.items()} for id, sections in texts.items()
    }
    store.write(
        [Patent(id=id, **one).model_copy(update={"claims": [one["claims"]]}) for id, one in written.items()]
    )
    sizes = set()
    for _ in range(40):
        near = random_nested(rng, rng.choice([3, 3, 4]))
        expected = [id for id in texts if naive(near, texts[id])]
        assert found(store, str(near)) == expected, str(near)
        sizes.add(len(expected))
    assert len(sizes) > 20


def test_a_repeated_word_loses_no_nested_match_and_two_places_make_none(store):
    texts = {
        "repeated": "the braking grid resistor resistor x x x x x x x x x battery",
        "before": "battery x x x x x x x x x brake braking resistor",
        "too far": "braking resistor x x x x x x x x x x battery",
        "apart": f"braking resistor {'x ' * 20} resistor battery brake",
        "umlaut": "brake Gefällestrecke battery",
    }
    store.write([Patent(id=id, abstract=text) for id, text in texts.items()])
    assert found(store, "(brak* ADJ3 resist*) NEAR10 batter*") == ["before", "repeated"]
    assert found(store, "(brake ADJ2 Gefaellestrecke) NEAR2 battery") == ["umlaut"]


def test_lists_of_phrases_nest_beyond_a_clusters_limit_on_clauses(store):
    a, b, c = (" OR ".join(f'"{side} {n}"' for n in range(4)) for side in ("pump", "valve", "tank"))
    texts = {"in reverse": "tank 3 x valve 0 x pump 2", "between": "valve 0 tank 3 pump 2"}
    store.write([Patent(id=id, abstract=text) for id, text in texts.items()])
    assert found(store, f"({a}) NEAR5 ({b}) NEAR5 ({c})") == ["in reverse"]


def test_a_cluster_refuses_to_send_too_many_records_for_reading(opensearch, monkeypatch):
    monkeypatch.setattr(cluster_proximity, "MOST_READ", 1)
    with closing(open_store(url := f"{opensearch}/too-many-to-read", create=True)) as store:
        store.write([Patent(id=id, abstract="a b b c") for id in "de"])
        with pytest.raises(InputError, match="2 records would have to be read"):
            found(store, "a ADJ (b ADJ3 c)")
    drop(url)


def test_fields_hold_over_the_whole_record(store):
    first = Patent(
        id="US1000001B2",
        title="Vane",
        abstract="Pump",
        description=["An anode. " + "Filler. " * 500, "A cathode of 3.5 µm, " + "x" * 300],
        inventors=["Elton John", "Smith, Zoë"],
        applicants=["AT&T Corp."],
        published="2010-03-02",
        filed="2008-01-01",
    )
    store.write([first, Patent(id="EP1000002A1", title="Anode", inventors=["John Smith"], published="2011")])
    for query in [
        "anode cathode",
        '"3.5 μm"',
        "x" * 300,
        "in=zoe",
        "pa=AT&T",
        "pn=US1000001",
        "NOT country=EP",
    ]:
        assert found(store, query) == [first.id], query
    for query in ["pd=201003", "pd<=2010-03-02", "filed=2008", "priority<2009"]:
        assert found(store, query) == [first.id], query
    for query in ['in="john smith"', "pd>2010-03-02", "pn=EP1000002A1", "NOT cathode"]:
        assert found(store, query) == ["EP1000002A1"], query
    for query in ["vane NEAR5 pump", "vane NEAR1 vane", "anodes", "pn=EP1000002B1"]:
        assert found(store, query) == [], query


def test_a_broad_truncation_is_run_in_full_or_refused_by_name(store):
    endings = ["".join(letters) for letters in product(ascii_lowercase, repeat=4)]
    expansions = ["comp", "comp9", "compμ", *(f"comp{ending}" for ending in endings[::300])]
    assert len(expansions) > 1024
    patents = [Patent(id=f"d{n}", abstract=f"{word} layer") for n, word in enumerate(expansions)]
    crowded = Patent(id="crowded", abstract=" ".join(f"zz{ending}" for ending in endings[:20_000]) + " film")
    store.write([*patents, crowded])

    def count(query):
        return store.matches(claim_terms("layer"), Filters(keywords=parse(query)), 1).total

    for query in ["comp*", "comp* ADJ2 layer", "layer NEAR3 comp*", '"comp* layer"']:
        assert count(query) == len(expansions), query
    assert count("zz* AND film") == 1
    with pytest.raises(InputError, match=r"truncation zz\* stands for too many words"):
        count("zz* NEAR2 film")
    assert count(" OR ".join(expansions)) == len(expansions)
    assert count(f"ab=(({' OR '.join(expansions[::5])}) ADJ2 layer)") == len(expansions[::5])
