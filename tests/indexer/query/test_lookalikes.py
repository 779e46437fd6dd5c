"""What other tools read as an operator, a field or a code is a word only in quotes."""

import re

import pytest

from indexer.errors import InputError
from indexer.query import parse
from indexer.query.tree import And, QueryPhrase, leaves
from indexer.words import words

BETWEEN_OPERANDS = """
    w5 W/3 n3 N/3 P/3 PRE/3 NEXT/2 3D 2W W D S P F L 3UG wd5 WF5 WP ws /s /p w/s w/p +3w +s ONEAR3 NEAR/3w
    near.3 NEAR~3 with WITH with3 same SAME2 xor XOR oder NICHT sauf TO
"""
HABITS = {
    "USPTO": ["TTL/teapot", "ABST/(a b)", 'ACLM/"a b"', "kettle.ti", "(a b)[ti,ab]", "L2 cache", "1 AND 2"],
    "Espacenet": ["ti all kettle", "pd within 2010", "a prox/unit=sentence b", "cpc=/low H01M10/60"],
    "Orbit": ["kettl+", "+oxide", "kettle/TI", "(a b)/TI/AB", "kettle, teapot", "kettle,teapot", '"a", "b"'],
    "STN": ["a(3A)b", "a (W) b", "a (S) b", "a (NOTL) b", "kettl!", "2000-2010/PY", "L1-L3", "kettle/BI"],
    "Derwent": ["TS=(a)", "#1 AND #2", "a NEAR b", "a NEAR 3 b", "a ADJ 3 b", "kettl*3"],
    "Lucene": ['"a b"~10', "kettle~", "kettle^2", "+a +b", "_exists_:title", "/ket.le/", "pd:{2000 TO 2010}"],
    "Google": ["a AROUND(3) b", "before:priority:2010", "(H01M10/60)", "intitle:a", "a -3D", "US7000001B2"],
    "Lexis and Westlaw": [
        "a NOT w/5 b",
        "a but not b",
        "a /3 b",
        "a within 5 words of b",
        "a % b",
        "ATLEAST3(a)",
    ],
    "Scopus and Ovid": ["TITLE-ABS-KEY(a)", "TI(a)", "TI (a OR b)", "a.mp.", "or/1-3", "'fuel cell'"],
    "Patsnap and J-PlatPat": ["a $W5 b", "a $SEN b", "a,5N,b", "[a*b]/TX", "kettle+teapot", "kettl%"],
    "anyone": [
        "a and/or b",
        "G06F 17/30",
        "H01M",
        "7,000,001",
        "sensor(s)",
        "pd=2000 to 2010",
        "Ti:sapphire",
    ],
}
ORDINARY = """
    Ca2+ Li+-ion Na+/K+ NAD+ CD4+ C++ C# n+ I/O TCP/IP AC/DC in/out Pd/carbon Al/Ti PET/CT Gb/s w/o
    Nd:YAG ZnO:Al Fe(III) Ti(IV) In(OH)3 poly(A) (meth)acrylate (S)-ibuprofen (+)-catechin [18F]FDG
    benzo[a]pyrene N,N-dimethyl alpha,beta-unsaturated 1,2-diol C12H22O11 G12C A53T B12 H5N1 p53 D2
    5G 4K 5% wt% 10^6 R&D 802.11ad Node.js 5'-UTR near-infrared pre-heat 3-D rs1801133 1,000,000
"""


@pytest.mark.parametrize("operator", BETWEEN_OPERANDS.split())
def test_another_tools_operator_is_refused_between_operands_and_a_word_in_quotes(operator):
    for left, right in [("kettle", "whistle"), ('"a b"', "(c OR d)"), ("(a OR b).ti.", "ab=c")]:
        with pytest.raises(InputError, match=f"▶{re.escape(operator)} .*write"):
            parse(f"{left} {operator} {right}")
    assert parse(f'kettle "{operator}" whistle').parts[1].run == tuple((word,) for word in words(operator))


@pytest.mark.parametrize("tool", HABITS)
def test_another_tools_habit_is_refused_at_its_place(tool):
    for query in HABITS[tool]:
        with pytest.raises(InputError, match="▶"):
            parse(query)


@pytest.mark.parametrize("term", ORDINARY.split())
def test_an_ordinary_term_is_searched_as_its_words_wherever_it_stands(term):
    run = tuple((word,) for word in words(term))
    for query in [term, f"first {term} last", f"first OR {term}", f"ab=({term})", f"first NOT {term} last"]:
        assert run in [leaf.run for leaf, _ in leaves(parse(query))], query


@pytest.mark.parametrize(
    "query",
    [
        "3D printing",
        "laser AND 3D printing",
        "XOR gate",
        "NOR flash",
        "vitamin D",
        "p type",
        "ti=L2",
        "CT (scan OR image)",
    ],
)
def test_a_term_that_cannot_be_an_operator_where_it_stands_is_a_word(query):
    assert all(isinstance(leaf, QueryPhrase) for leaf, _ in leaves(parse(query)))


SEARCHES = {"S1": parse("a OR b"), "S2": parse("c"), "S3": parse("d e")}


def test_named_searches_combine_and_are_echoed_by_name():
    node = parse("S1 AND s2 NOT S3", SEARCHES.get)
    assert str(node) == "S1 AND S2 AND NOT S3"
    found = [(str(leaf), negated) for leaf, negated in leaves(node)]
    assert found == [("a", False), ("b", False), ("c", False), ("d", True), ("e", True)]
    assert str(parse('"S1" protein', SEARCHES.get)) == '"s1" AND protein'


@pytest.mark.parametrize(
    ("query", "searches", "message"),
    [
        ("S1 and whistle", None, "only a matter has"),
        ("S4 OR a", SEARCHES.get, "no search S4"),
        ("L2 AND a", SEARCHES.get, "write S2"),
        ("S1 protein", SEARCHES.get, "write AND beside the search S1"),
        ("S1.ti.", SEARCHES.get, "cannot be given a field"),
        ("S3 NEAR3 a", SEARCHES.get, "S3 is no list of words or phrases"),
        ("a NEAR3 (S1 OR S3)", SEARCHES.get, "S3 is no list of words or phrases"),
    ],
)
def test_a_name_that_may_mean_something_else_is_refused(query, searches, message):
    with pytest.raises(InputError, match=message):
        parse(query, searches)


def test_searches_that_double_each_other_are_refused_before_they_explode():
    node = parse("a")
    for _ in range(40):
        node = And((node, node))
    with pytest.raises(InputError, match="conditions"):
        parse("S1", {"S1": node}.get)
    with pytest.raises(InputError, match="5,000 words"):
        parse("S1 NEAR2 b", {"S1": node}.get)
