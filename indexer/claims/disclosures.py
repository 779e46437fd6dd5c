"""An invention disclosure in plain words: telling it from claims, and finding its features."""

import re
from collections.abc import Iterator

from indexer.claims.outline import FINITE_VERB, Block, HeadingTopic, outline, topic
from indexer.claims.references import find_reference
from indexer.claims.sentences import sentences
from indexer.claims.splitting import is_cancelled, read_label, split_claims

_CLAIM_WORDS = re.compile(
    r"\b(?:comprising|consisting (?:essentially )?of|wherein|whereby|characteri[sz]ed (?:in|by)|said)\b", re.I
)
_ENGLISH = re.compile(r"\b(?:the|a|is|are|of|and|to|with|it|we)\b", re.IGNORECASE)
_NOUN_PHRASE = re.compile(r"(?:An?|Use|Method|Process|System|Apparatus|Device)\b")
_RELATIVE = re.compile(r"\b(?:that|which|where|when|whose|with|having|for|by|of)\b")
_CLAIMS_HEADING = re.compile(r"^.{0,40}\bclaim(?:s|ed)?\b.{0,12}$", re.IGNORECASE | re.MULTILINE)
_COVER_LINE = re.compile(r"(?:invention disclosure|disclosure form)\b", re.IGNORECASE)
_PROBLEM = re.compile(
    r"^(?:today|currently|at present|nowadays|until now|so far|traditionally|conventionally|unfortunately)\b"
    r"|^(?:(?:however|but),? )?(?:most |many |all )?(?:existing|conventional|traditional|known|today['’]s"
    r"|prior(?! to)|ordinary|current(?= \w+s\b)"
    r"(?! (?:is|flows|passes|rises|drops|falls|sensors|collectors)\b))\b"
    r"|\b(?:(?:the|a|one|our|this) (?:\w+ )?(?:problem|drawback|challenge|trouble) (?:is|was|with|we)"
    r"|is a (?:\w+ )?problem|there is (?:a|no) (?:need|way)|suffers? from|complain\w*)\b",
    re.IGNORECASE,
)
_TEST = re.compile(
    r"\b(?:(?:we|I) (?:have |had |also |then )?"
    r"(?:tested|tried|measured|ran|observed|saw|found|built a prototype|plan|[\w ]{1,40} and tested)"
    r"|(?:was|were|been|not yet) tested|(?:tests?|testing|trials?|experiments?|results|measurements"
    r"|simulations?)"
    r" (?:\w+ ){0,4}?(?:show|showed|confirm(?:ed)?|gave|demonstrated?|indicated))\b"
    r"|^(?:in|during|after) (?:\w+ ){0,3}(?:tests|testing|trials?|experiments?)\b"
    r"|^in (?:a|our|one) (?:\w+ )?test\b"
    r"|^(?:(?:a|the|our) )?(?:first )?prototype (?:\w+ed|was|has|ran|cut)\b|^tested\b",
    re.IGNORECASE,
)
_SOLUTION = re.compile(
    r"\b(?:(?:our|my|the proposed) (?:solution|invention|idea)|the (?:solution|idea) is"
    r"|(?:we|I) (?:propose|solve)"
    r"|to (?:solve|fix|overcome|address) (?:this|these|that))\b",
    re.IGNORECASE,
)


def is_disclosure(text: str) -> bool:
    """Whether the text tells of an invention in several sentences or points, and not in claims."""
    if _own_list(text):
        return True
    if len(_ENGLISH.findall(text)) * 25 < len(text.split()):
        return False
    claims = split_claims(text)
    numbered = any(read_label(claim)[0] for claim in claims)
    if numbered and (_CLAIMS_HEADING.search(text) or any(map(_only_a_claim_would, claims))):
        return False
    blocks = outline(text)
    topics = sum(bool(topic(block.label)) for block in blocks)
    bodies = [" ".join(read_label(claim)[1].split()) for claim in claims]
    opening = next(iter(sentences(bodies[0])), "")
    if topics > 1 or _CLAIM_WORDS.search(opening):
        return topics > 1
    if topics:
        return len(blocks) > 1 or len(sentences(text)) > 1
    if numbered:
        return (
            len(bodies) > 1 and any(map(_is_sentence, bodies)) and not any(map(_CLAIM_WORDS.search, bodies))
        )
    if not _is_sentence(opening) and _CLAIM_WORDS.search(text):
        return False
    several = sum(len(sentences(block.text)) for block in blocks) > 1
    return several and bool(re.search(r"[a-z][.!?]\s+\S", text))


def features(disclosure: str) -> list[str]:
    """Its points and sentences, without headings, the problem, test notes and the like."""
    if own := _own_list(disclosure):
        return own
    blocks = outline(disclosure)
    return list(dict.fromkeys(_features(blocks))) or [s for block in blocks for s in sentences(block.text)]


def searchable_text(text: str) -> str:
    """A disclosure's features as a list. A claim, and prose with nothing to leave out, stay as they are."""
    if not is_disclosure(text):
        return text
    found = features(text)
    return text if " ".join(found).split() == text.split() else "\n".join(f"- {feature}" for feature in found)


def _own_list(text: str) -> list[str]:
    """The lines, if each has a dash in front. The user has chosen these features, so none is dropped."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if all(line.startswith("- ") for line in lines):
        return [line[2:].strip() for line in lines]
    # So are short statements, one a line, with no punctuation between them.
    bare = all(line[0].isupper() and line[-1].isalnum() and not re.search(r"[:.] ", line) for line in lines)
    return (
        lines
        if bare and len(lines) > 2 and not _CLAIM_WORDS.search(text) and any(map(FINITE_VERB.search, lines))
        else []
    )


def _only_a_claim_would(claim: str) -> bool:
    return is_cancelled(claim) or bool(find_reference(" ".join(claim[:300].split()), 2, 1))


def _is_sentence(point: str) -> bool:
    """A claim names a thing: "A kettle with a spout". A point says something: "The spout is tin"."""
    return not _NOUN_PHRASE.match(point) or bool(FINITE_VERB.search(_RELATIVE.split(point, 1)[0]))


def _features(blocks: list[Block]) -> Iterator[str]:
    section: HeadingTopic | None = None
    for block in blocks:
        own = topic(block.label)
        if block.kind == "heading" or own == "features":
            section = own
        if block.kind == "heading" or own == "other" or _COVER_LINE.match(block.label):
            continue
        kept = []
        for sentence in _without_stories(block, is_last=block is blocks[-1]):
            # The solution often follows the problem with no heading of its own.
            if _SOLUTION.search(sentence[:40]) and not _TEST.search(sentence) and block.kind == "prose":
                section = "features"
            if section != "other" and _is_feature(sentence):
                kept.append(sentence)
        yield from [" ".join(kept)] if kept and block.kind == "point" else kept


def _without_stories(block: Block, *, is_last: bool) -> list[str]:
    """A paragraph that ends in the problem leads up to it, and one that opens with a test reports on it."""
    found = sentences(block.body)
    if block.kind == "point" or not found or _SOLUTION.search(block.text):
        return found
    if _TEST.search(found[0]):
        return [sentence for sentence in found if not re.search(r"\b(?:was|were|had|did)\b|ed\b", sentence)]
    return [] if _PROBLEM.search(found[-1]) and not is_last and len(found) < 5 else found


def _is_feature(sentence: str) -> bool:
    leads_in = sentence.endswith(":") and len(sentence.split()) < 12
    if leads_in or sentence.endswith("?") or _TEST.search(sentence):
        return False
    return bool(_SOLUTION.search(sentence)) or not _PROBLEM.search(sentence)
