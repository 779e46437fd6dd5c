"""A claim set: which claims are live, which depend on which, and what a dependent claim adds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from indexer.claims.references import find_reference
from indexer.claims.splitting import is_cancelled, read_label
from indexer.errors import InputError

_OTHER_SUBJECT = re.compile(
    r"\b(?:compris\w+|consist\w+|includ\w+|contain\w+|having)\b|^(?:the |a )?use of\b", re.IGNORECASE
)
_INNER_ARTICLE = re.compile(r"\s(?:an?|the|said)\s(?!preceding|previous|foregoing|above|claims?\b)", re.I)
_LINK = re.compile(r"\b(?:according to|as \w+(?: forth)? in|in accordance with|of any|of $).*", re.IGNORECASE)
# A claim is one sentence, so a mention of another claim in a later one is a remark.
_LATER_SENTENCE = re.compile(r"[a-z]{4}\. [(\[]?[A-Z][a-z]")
_KANA = re.compile("[ぁ-ん]")
_LONG_WORD = re.compile(r"(?!accord|claim|recit|defin|descri|quelconque|vorher|vorsteh|voran)\b[^\W\d]{6,}")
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
    """Claim `number`, or else the first live independent one, with the claims that it depends on."""
    return chosen_claims(texts, number)[0]


def chosen_claims(
    texts: Sequence[str], numbers: int | Sequence[int] | Literal["all"] | None
) -> list[FullClaim]:
    """The claims with these numbers; "all" means every independent claim, and None the first of them."""
    claims = {claim.number: claim for claim in live_claims(texts)}
    if not claims:
        raise InputError("there is no live claim")
    if not numbers or isinstance(numbers, str):
        independent = [n for n, claim in claims.items() if not claim.dependent] or [next(iter(claims))]
        numbers = independent if numbers else independent[0]
    chosen = [numbers] if isinstance(numbers, int) else dict.fromkeys(numbers)
    return [_with_chain(number, claims) for number in chosen]


def _with_chain(number: int, claims: dict[int, Claim]) -> FullClaim:
    """A multiple dependent claim is read on the broadest claim that it names.

    Art against any narrower reading is art against that one too.
    """
    if number not in claims:
        raise InputError(
            f"there is no live claim {number}; the claims run from {min(claims)} to {max(claims)}"
        )
    chain = {number: claims[number]}
    while refers := claims[number].refers:
        parent = next((n for n in refers if n in claims and n not in chain), None)
        if parent is None:
            return FullClaim(tuple(reversed(chain.values())), missing=refers[0])
        number, chain[parent] = parent, claims[parent]
    return FullClaim(tuple(reversed(chain.values())))


def _read(number: int, text: str, earlier: dict[int, Claim], root: int) -> Claim:
    flat = " ".join(text.split())
    reference = find_reference(flat, number, root)
    if not reference or _LATER_SENTENCE.search(flat, 0, reference.start):
        return Claim(number, text)
    if not _same_subject(flat[: reference.start], earlier.get(reference.claims[0])):
        return Claim(number, text, reference.claims, limitation=flat)
    if _says_more(flat[: reference.start], [earlier[n] for n in (reference.claims[0], root) if n in earlier]):
        return Claim(number, text, reference.claims, True, flat)
    rest = flat[reference.end :]
    lead_in = _LEAD_IN.match(rest)
    added = rest[lead_in.end() if lead_in else 0 :]
    return Claim(number, text, reference.claims, True, added if any(c.isalnum() for c in added) else flat)


def _says_more(head: str, above: list[Claim]) -> bool:
    """Whether a limitation stands before the reference, as it always does in Japanese."""
    said = " ".join(claim.text for claim in above).lower()
    is_new = (word[:5] not in said for word in _LONG_WORD.findall(_LINK.sub("", head).lower()))
    return bool(_KANA.search(head) or (above and any(is_new)))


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
