"""An invention disclosure in plain words: telling it from claims, and finding its features."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from indexer.claims.references import find_reference
from indexer.claims.sentences import sentences
from indexer.claims.splitting import is_cancelled, read_label, split_claims

_CLAIM_WORDS = re.compile(
    r"\b(?:comprising|consisting (?:essentially )?of|wherein|whereby|characteri[sz]ed (?:in|by)|said)\b", re.I
)
_ENGLISH = re.compile(r"\b(?:the|a|is|are|of|and|to|with|it|we)\b", re.IGNORECASE)
_NOUN_PHRASE = re.compile(r"(?:An?|Use|Method|Process|System|Apparatus|Device)\b")
_RELATIVE = re.compile(r"\b(?:that|which|where|when|whose|with|having|for|by|of)\b")
_VERB = re.compile(r"\b(?:is|are|has|can|will|[a-z]{2,}[^s\W]s (?:the|an?|it|its|each))\b")

_POINT = re.compile(
    r"(?:[-–—•*·▪◦●○‣]|o(?= [A-Z])|\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})[.)]|\d\.\d(?= [A-Z])) +"
)
_LABELLED = re.compile(r"([A-Z][\w /&'’()-]{1,45}?)(?::| [-–—]) +(?=\S)")
_FEATURE_HEADING = re.compile(
    r"\b(?:solution|solve[sd]? it|features?|how (?:does )?it works?|new|novel\w*|idea|summary|description"
    r"|proposal"
    r"|approach|embodiments?|design|concept|details?|variants?|alternatives?|implementation|elements"
    r"|components)\b"
    r"|^(?:the |our |my )?invention$",
    re.IGNORECASE,
)
_OTHER_HEADING = re.compile(
    r"\b(?:title|inventors?|authors?|date|department|contact|submitted|docket|problems?|background|prior"
    r"|related"
    r"|existing|current (?:\w+s|state|art|practice)|state of the art|motivation|need|field|tests?|testing"
    r"|trials?"
    r"|results?|experiment\w*|validation|evaluation|evidence|prototype|status|next steps|open questions"
    r"|notes?"
    r"|advantages?|benefits?|commercial\w*|market|funding|references?|publications?|disclosures?|signatures?"
    r"|witness\w*|confidential|drawbacks?|challenges?|why|keywords)\b",
    re.IGNORECASE,
)
_PROBLEM = re.compile(
    r"^(?:today|currently|at present|nowadays|until now|so far|traditionally|conventionally|unfortunately)\b"
    r"|^(?:(?:however|but),? )?(?:the |most |many |all )?"
    r"(?:existing|conventional|traditional|known|today['’]s"
    r"|prior|ordinary|current(?= \w+s\b)(?! (?:is|flows|passes|rises|drops|falls)\b))\b"
    r"|\b(?:(?:the|a|one|our|this) (?:\w+ )?(?:problem|drawback|challenge|trouble) (?:is|was|with|we)"
    r"|is a (?:\w+ )?problem|there is (?:a|no) (?:need|way)|suffers? from|complain\w*)\b",
    re.IGNORECASE,
)
_TEST = re.compile(
    r"\b(?:(?:we|I) (?:have |had |also |then )?"
    r"(?:tested|tried|measured|ran|observed|saw|found|built a prototype|plan)"
    r"|(?:was|were|been|not yet) tested|(?:tests?|testing|trials?|experiments?|results|measurements"
    r"|simulations?)"
    r" (?:\w+ ){0,4}?(?:show|showed|confirm(?:ed)?|gave|demonstrated?|indicated))\b"
    r"|^(?:in|during|after) (?:\w+ ){0,3}(?:tests|testing|trials?|experiments?)\b"
    r"|^in (?:a|our|one) (?:\w+ )?test\b"
    r"|^(?:(?:a|the|our) )?(?:first )?prototype (?:\w+ed|was|has|ran|cut)\b|^tested\b",
    re.IGNORECASE,
)
_SOLUTION = re.compile(
    r"\b(?:(?:our|my|the|this) (?:proposed |present |new )?(?:solution|invention|idea)"
    r"|(?:we|I) (?:propose|solve)"
    r"|to (?:solve|fix|overcome|address) (?:this|these|that))\b",
    re.IGNORECASE,
)


@dataclass
class _Block:
    kind: Literal["heading", "point", "prose"]
    text: str


def is_disclosure(text: str) -> bool:
    """Whether the text tells of an invention in several sentences or points, and not in claims."""
    if len(_ENGLISH.findall(text)) * 25 < len(text.split()) and not text.startswith("- "):
        return False
    blocks = list(_blocks(text))
    if all(block.kind == "point" for block in blocks) and text.startswith("- "):
        return not find_reference(text, 2, 1)
    claims = split_claims(text)
    bodies = [" ".join(read_label(claim)[1].split()) for claim in claims]
    numbered = any(read_label(claim)[0] for claim in claims)
    if numbered and any(is_cancelled(claim) or find_reference(claim[:300], 2, 1) for claim in claims):
        return False
    opening = next(iter(sentences(bodies[0])), "")
    if _CLAIM_WORDS.search(opening):
        return False
    headings = [_heading_of(block) for block in blocks]
    if any(re.search(r"(?i)\bclaim", heading) for heading in headings):
        return False
    if any(_OTHER_HEADING.search(heading) or _FEATURE_HEADING.search(heading) for heading in headings):
        return len(blocks) > 1 or len(sentences(text)) > 1
    if numbered:
        return (
            len(bodies) > 1 and not any(map(_CLAIM_WORDS.search, bodies)) and any(map(_is_sentence, bodies))
        )
    if _NOUN_PHRASE.match(opening) and not _is_sentence(opening) and _CLAIM_WORDS.search(text):
        return False
    return sum(len(sentences(block.text)) for block in blocks) > 1 and bool(
        re.search(r"[a-z][.!?]\s+\S", text)
    )


def features(disclosure: str) -> list[str]:
    """Its points and sentences, without headings, the problem, test notes and the like."""
    blocks = list(_blocks(disclosure))
    if all(block.kind == "point" for block in blocks) and disclosure.startswith("- "):
        return [block.text for block in blocks]  # the user's own list
    return list(dict.fromkeys(_features(blocks))) or [s for block in blocks for s in sentences(block.text)]


def searchable_text(text: str) -> str:
    """A disclosure's features as a list. A claim, and prose with nothing to leave out, stay as they are."""
    if not is_disclosure(text):
        return text
    found = features(text)
    return text if " ".join(found).split() == text.split() else "\n".join(f"- {feature}" for feature in found)


def _features(blocks: list[_Block]) -> Iterator[str]:
    wanted = True
    for block in blocks:
        if block.kind == "heading":
            wanted = _holds_features(block.text)
            continue
        text, wanted_here = block.text, wanted
        if (label := _heading_of(block)) and block.kind == "prose":
            if _FEATURE_HEADING.search(label) or _OTHER_HEADING.search(label):
                text, wanted_here = _LABELLED.sub("", text, count=1), _holds_features(label)
                wanted = wanted or wanted_here
        elif label and wanted and _OTHER_HEADING.fullmatch(label.split()[-1]):
            wanted_here = False
        kept = []
        for sentence in sentences(text):
            if (
                not wanted_here
                and _SOLUTION.search(sentence[:40])
                and not label
                and not _TEST.search(sentence)
            ):
                wanted = wanted_here = True
            if wanted_here and _is_feature(sentence):
                kept.append(sentence)
        yield from [" ".join(kept)] if kept and block.kind == "point" else kept


def _holds_features(heading: str) -> bool:
    if re.search(r"(?i)\b(?:existing|current|prior|known|previous|tests?|experiment\w*)\b", heading):
        return not _OTHER_HEADING.search(heading)
    if re.match(
        r"(?i)(?:\w+ ){0,2}(?:summary|description|details?) of (?:the )?problem|problem\b(?!.*solution)",
        heading,
    ):
        return False
    return bool(_FEATURE_HEADING.search(heading)) or not _OTHER_HEADING.search(heading)


def _is_feature(sentence: str) -> bool:
    if (
        _TEST.search(sentence)
        or (sentence.endswith(":") and len(sentence.split()) < 12)
        or sentence.endswith("?")
    ):
        return False
    return bool(_SOLUTION.search(sentence)) or not _PROBLEM.search(sentence)


def _is_sentence(point: str) -> bool:
    """A claim names a thing: "A kettle with a spout". A point says something: "The spout is tin"."""
    return not _NOUN_PHRASE.match(point) or bool(_VERB.search(_RELATIVE.split(point, 1)[0]))


def _heading_of(block: _Block) -> str:
    """The block itself, or the label that opens it: "Problem: kettles boil dry"."""
    label = _LABELLED.match(block.text)
    return block.text if block.kind == "heading" else label[1] if label else ""


def _blocks(text: str) -> Iterator[_Block]:
    lines = [line.strip() for line in text.splitlines()]
    only_points = all(line.startswith("- ") for line in lines if line)
    block: _Block | None = None
    for index, marked in enumerate(lines):
        line = marked.lstrip("#").replace("**", "").replace("__", "").strip()
        point = _POINT.match(line)
        words = line[point.end() :] if point else line
        closed = (
            not block
            or block.text.endswith((".", "!", "?", ":"))
            or bool(_LABELLED.match(block.text) and line[:1].isupper())
        )
        if not re.search(r"\w", line):
            yield from [block] if block else []
            block = None
        elif (
            not only_points
            and (closed or point)
            and _is_heading(marked, words, lines[index + 1 : index + 3], index == 0)
        ):
            yield from [block] if block else []
            yield _Block("heading", words.rstrip(":"))
            block = None
        elif (
            not block
            or point
            or (
                closed
                and line[0].isupper()
                and (block.kind == "point" or _LABELLED.match(line) or _LABELLED.match(block.text))
            )
        ):
            yield from [block] if block else []
            block = _Block("point" if point else "prose", words)
        else:
            block.text += f" {line}"
    yield from [block] if block else []


def _is_heading(line: str, words: str, following: list[str], first: bool) -> bool:
    if line.startswith("#") or (line.startswith("**") and line.rstrip(":").endswith("**")):
        return True
    count, next_line = len(words.split()), next(filter(None, following), "")
    if (
        not next_line
        or words.endswith((".", ",", ";", "!"))
        or not words[:1].isupper()
        or _LABELLED.match(words)
    ):
        return False
    if _CLAIM_WORDS.search(words) or (following[0][:1].islower() and not _POINT.match(next_line)):
        return False
    named = bool(_OTHER_HEADING.search(words) or _FEATURE_HEADING.search(words))
    if words.endswith((":", "?")):
        return count <= (12 if named else 4)
    if _POINT.match(line):
        return count <= 5 and (
            words.isupper() or (named and line[0].isdigit() and not _POINT.match(next_line))
        )
    return count <= (14 if first and not following[0] else 8 if first or named else 5) and not _VERB.search(
        words
    )
