"""Pastes every claim set of Pap2Pat in each layout, and counts those that are read as the stored set is."""

import argparse
import re
import textwrap
from collections import Counter
from itertools import chain, count, islice

from benchmarks.data import corpus
from indexer.claims.pasting import pasted_claims
from indexer.claims.sets import live_claims

ROMAN = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def numbered(claims, label="{}. ", between="\n"):
    return between.join(label.format(claim.number) + claim.text for claim in claims)


def wrapped(claims):
    lines = numbered(claims).splitlines()
    return [
        part
        for line in lines
        for part in textwrap.wrap(line, 85, break_on_hyphens=False, break_long_words=False)
    ]


def paged(lines, margin="", header=""):
    """Thirty lines a page, with every fifth numbered in the margin."""
    pages = []
    for page, start in enumerate(range(0, len(lines), 30), 14):
        rows = enumerate(lines[start : start + 30], 1)
        body = [margin.format(number=n, line=line) if margin and n % 5 == 0 else line for n, line in rows]
        pages.append("\n".join([*([header.format(page)] if header else []), *body]))
    return "\n".join(pages)


def amended(claims):
    text = numbered(claims, "{}. (Currently Amended) ")
    turn = count()
    text = re.sub(r"\bclaim (?=\d)", "claim [[99]] ", text)
    return re.sub(r" the ", lambda _: " the " if next(turn) % 4 else " [[a copper]] the ", text)


def respelt(claims, spellings):
    return re.sub(r"\bclaim ([1-9])(?=,? [a-z])", lambda m: f"claim {spellings[int(m[1])]}", numbered(claims))


LAYOUTS = {
    "one claim a line": numbered,
    "blank lines, Windows line ends": lambda c: numbered(c, between="\n\n").replace("\n", "\r\n"),
    "one line": lambda c: " ".join(numbered(c).split()),
    "under “Claims”": lambda c: "Claims\n" + numbered(c),
    "under “What is claimed is:”, on one line": lambda c: (
        "What is claimed is: " + " ".join(numbered(c).split())
    ),
    "under a sentence": lambda c: "This listing replaces all earlier versions of the claims.\n" + numbered(c),
    "[Claim 1]": lambda c: numbered(c, "[Claim {}]\n"),
    "Claim 1 (new):, then a cancelled range": lambda c: (
        numbered(c, "Claim {} (new): ") + f"\nClaims {c[-1].number + 1}-{c[-1].number + 9} (cancelled)"
    ),
    "wrapped": lambda c: "\n".join(wrapped(c)),
    "margin numbers on the left": lambda c: paged(wrapped(c), "{number} {line}"),
    "margin numbers on the right": lambda c: paged(wrapped(c), "{line} {number}"),
    "page headers": lambda c: paged(wrapped(c), header="{}\nEP 1 000 001 A1"),
    "margin numbers and page headers": lambda c: paged(
        wrapped(c), "{number} {line}", "WO 2008/018001 PCT/JP2007/065432\n- {} -"
    ),
    "amendment marks": amended,
    "references in words": lambda c: respelt(c, WORDS),
    "references in Roman numerals": lambda c: respelt(c, ROMAN),
}


def structure(claims):
    return [(claim.number, claim.refers, claim.dependent) for claim in claims]


def wording(claims):
    """White space and the spelling of a reference aside."""
    return [re.sub(r"claim \w+|\s", "", " ".join(claim.text.split())) for claim in claims]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, help="default: all")
    options = parser.parse_args()
    patents = islice(chain(corpus("patents-train"), corpus("patents-test")), options.sets)
    sets = [claims for patent in patents if (claims := live_claims(patent.claims))]
    print(
        f"| layout, of {len(sets):,} sets | same claims and references | same words too |\n| --- | --- | "
        f"--- |"
    )
    for name, layout in LAYOUTS.items():
        same = Counter()
        for claims in sets:
            read = live_claims(pasted_claims(layout(claims)))
            same["structure"] += structure(read) == structure(claims)
            same["wording"] += structure(read) == structure(claims) and wording(read) == wording(claims)
        print(f"| {name} | {same['structure']:,} | {same['wording']:,} |", flush=True)


if __name__ == "__main__":
    main()
