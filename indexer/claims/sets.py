"""A claim set: which claims are live, which depend on which, and what a dependent claim adds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from indexer.claims.splitting import is_cancelled, read_label, split_claims
from indexer.errors import InputError

_CLAIM = r"(?:claims?|anspruch|ansprüchen?|revendications?)"
_REFERENCE = re.compile(
    rf"\b{_CLAIM}\s*(?P<numbers>\d{{1,4}}(?:(?:[\s,–-]|or|to|and|through|claims?){{1,12}}\d{{1,4}}\b){{0,40}})"
    rf"|\b(?P<previous>the (?:preceding|previous) claim)\b"
    rf"|\b(?:preceding|previous|foregoing|above|vorhergehenden|vorstehenden) {_CLAIM}\b"
    r"|\brevendications précédentes",
    re.IGNORECASE,
)
_OTHER_SUBJECT = re.compile(
    r"\b(?:compris\w+|consist\w+|includ\w+|contain\w+|having)\b|^(?:the |a )?use of\b", re.IGNORECASE
)
_INNER_ARTICLE = re.compile(r"\s(?:an?|the|said)\s(?!preceding|previous|foregoing|above|claims?\b)", re.I)
_LINK = re.compile(r"\b(?:according to|as \w+(?: forth)? in|in accordance with|of any|of $).*", re.IGNORECASE)
_LEAD_IN = re.compile(r"[\s,;:]*(?:wherein|in which|characteri[sz]ed in that)?[\s,;:]*", re.IGNORECASE)


@dataclass(frozen=True)
class Claim:
    number: int
    text: str
    """Without its number."""
    refers: tuple[int, ...] = ()
    """The claims that it names, the broadest first."""
    dependent: bool = False
    """False for a claim that only mentions another: "A kit comprising the antibody of claim 1"."""
    limitation: str | None = None
    """What it adds to the claim that it names."""


@dataclass(frozen=True)
class FullClaim:
    """A claim read together with those that it depends on."""

    chain: tuple[Claim, ...]
    """From the independent claim down to the one asked for."""
    missing: int | None = None
    """A claim that the chain refers to and the set lacks."""

    @property
    def number(self) -> int:
        return self.chain[-1].number

    @property
    def parts(self) -> list[str]:
        return [self.chain[0].text, *(claim.limitation or claim.text for claim in self.chain[1:])]

    @property
    def text(self) -> str:
        return "\n".join(self.parts)

    @property
    def limitation(self) -> str | None:
        return self.parts[-1] if len(self.chain) > 1 else None


def live_claims(texts: Sequence[str]) -> list[Claim]:
    """The claims that are not cancelled. One without a printed number follows the claim before it."""
    claims: dict[int, Claim] = {}
    number, root = 0, 1
    for text in texts:
        printed, body = read_label(text)
        number = printed or number + 1
        if not body or is_cancelled(text):
            continue
        claim = claims.setdefault(number, _read(number, body, claims, root))
        if not claim.refers:
            root = number
    return list(claims.values())


def independent_claims(texts: Sequence[str]) -> list[Claim]:
    return [claim for claim in live_claims(texts) if not claim.dependent]


def first_independent(texts: Sequence[str]) -> Claim | None:
    return next(iter(independent_claims(texts)), None)


def full_claim(texts: Sequence[str], number: int | None = None) -> FullClaim:
    """Claim `number`, or else the first live independent one, with the claims that it depends on.

    A multiple dependent claim is read on the broadest claim that it names: art against any
    narrower reading is art against that one too.
    """
    claims = {claim.number: claim for claim in live_claims(texts)}
    if not claims:
        raise InputError("there is no live claim")
    if number is None:
        number = next((n for n, claim in claims.items() if not claim.dependent), next(iter(claims)))
    if number not in claims:
        raise InputError(
            f"there is no live claim {number}; the claims run from {min(claims)} to {max(claims)}"
        )
    chain = [claims.pop(number)]
    while refers := chain[-1].refers:
        parent = next((n for n in refers if n in claims), None)
        if parent is None:
            return FullClaim(tuple(reversed(chain)), missing=refers[0])
        chain.append(claims.pop(parent))
    return FullClaim(tuple(reversed(chain)))


def pasted_claims(text: str) -> list[str]:
    return split_claims(text)


def _read(number: int, text: str, earlier: dict[int, Claim], root: int) -> Claim:
    flat = " ".join(text.split())
    reference = _REFERENCE.search(flat)
    if not reference:
        return Claim(number, text)
    if reference["numbers"]:
        refers = tuple(sorted({int(n) for n in re.findall(r"\d+", reference["numbers"])}))
    else:
        refers = (number - 1 if reference["previous"] else root,)
    head = flat[: reference.start()]
    if not _same_subject(head, earlier.get(refers[0])):
        return Claim(number, text, refers, limitation=flat)
    rest = flat[reference.end() :]
    lead_in = _LEAD_IN.match(rest)
    added = rest[lead_in.end() if lead_in else 0 :]
    return Claim(number, text, refers, True, added if any(c.isalnum() for c in added) else flat)


def _same_subject(head: str, parent: Claim | None) -> bool:
    """Whether the words before the reference name what the other claim claims."""
    subject = _bare(_LINK.sub("", head))
    if parent and subject and _bare(parent.text[: 2 * len(head)]).startswith(subject):
        return True
    if _OTHER_SUBJECT.search(head):
        return False
    return head.lower().startswith("the ") or not _INNER_ARTICLE.search(head)


def _bare(text: str) -> str:
    return " ".join(word for word in re.findall(r"\w+", text.lower()) if word not in ("a", "an", "the"))
