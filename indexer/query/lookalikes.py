"""What other search tools would read as an operator, a field or a code. It is a word only in quotes.

Each rule gives the cause of a refusal, with our spelling. A term that passes them all is searched as words.
"""

import re
from collections.abc import Iterator, Mapping

from indexer.query.fields import FIELD_CODES, field_name
from indexer.records.numbers import parse_id

FORMULA = r"(?-i:(?=[A-Z]{1,8}[a-z\d])(?:[A-Z][a-z]?\d{0,3}){1,8})"
"""Such as Nd or Al2O3. A colon after it names a dopant, as in Nd:YAG."""

_PROXIMITY = "an operator; write NEAR5 for either order, or ADJ5 for this order"
_SENTENCE = "an operator, but sentences and paragraphs are not indexed; write NEAR20 or the like"
_BOOLEAN = "an operator; write AND, OR or NOT"
_RANGE = "a range; write it like pd=2000..2010"
_NEARNESS = r"(o|not|c)?(near|adj|pre|next|before|after|around|within|prox|wd)"

# Those that may also follow NOT, as in Lexis's NOT W/5.
_NEGATABLE = {
    rf"[wn][/:-]?\d{{1,3}}|p/\d+|{_NEARNESS}([/:~._-]?\d+([wd]|-\d+)?|/[sp])|\d+(near|adj)": _PROXIMITY,
    r"(not)?(with|same)/?\d*|w?/[sp]|w/(seg|sent|sen|para)": _SENTENCE,
}
_BETWEEN_OPERANDS = _NEGATABLE | {
    # Orbit, EPOQUE, PatBase, PatSeer, Westlaw and Patsnap.
    r"\d{0,2}[dw]|\d{1,2}(n|ug|og)|wf\d*|\+(\d+w?|[sp])|(o|not|c)near|prox": _PROXIMITY,
    r"(?-i:PRE|NEXT|BEFORE|AFTER|AROUND|WITHIN)": _PROXIMITY,
    r"[spfl]|w[ps]\d*|(?-i:SENT?|PARA|SENTENCE|PARAGRAPH)": _SENTENCE,
    r"xor|oder|nicht|ou|sauf|(but|or|and)[_-]?not|(?-i:BUT|NOR|EXCEPT|WITHOUT|UND|ET)": _BOOLEAN,
    r"(?-i:TO)": _RANGE,
}
# STN, Dialog, DEPATISnet and incoPat: a (2W) b, a (S) b.
_IN_BRACKETS = {r"(not|x)?\d{0,2}[wand]": _PROXIMITY, r"(not|x)?\d?[spl]|[tf]|sen": _SENTENCE}
# By a term together with the text after it.
_WITH_WHAT_FOLLOWS = {
    rf"({_NEARNESS}|w/?)[(\s]+\d+\b": _PROXIMITY,
    r"(to|through)\s+(19|20)\d\d": _RANGE,
    r"but\s+not\b": _BOOLEAN,
    r"-\d": "NOT; write NOT in full",
}

# Fields and functions of Scopus, ProQuest, EBSCO and Lexis.
_BEFORE_A_BRACKET = r"TI|AB|TITLE|ABST|ACLM|CLMS?|TAC|ALL|KEY|AUTH|NOFT|EXACT|ALLCAPS|ATLEAST\d+"

# Only the classes that exist, since mutations such as G12C and A53T have the same shape.
_SUBCLASS = (
    r"((A(01|2[1-4]|4[1-7]|6[1-3])|B(0\d|2\d|3[0-3]|4[1-4]|6[0-8]|8[12])|C(0\d|1[0-4]|2[1-5]|[34]0)|D(0\d|21)"
    r"|E(0[1-6]|21)|F(0[1-5]|1[5-7]|2[1-8]|4[12])|G(0\d|1[016]|21)|H(0[1-5]|10)|Y(0[24]|10))[A-Z]|G12B)"
)
_CLASS = rf"({_SUBCLASS}([ -]?\d{{1,10}})?|[a-hy]\d\d[a-z][ -]*\d{{1,4}} ?[/:] ?\d*)[*$+?]?(/low|/exact)?"
# The numbers of other offices look too much like those of chips, compounds and genes.
_LARGE_OFFICES = ("US", "EP", "WO", "JP", "CN", "KR", "DE", "GB", "FR", "CA", "AU", "TW")
# An ion, a marker such as CD4+, C++: before the plus is a digit or a symbol, which is too short to truncate.
_CHARGE = re.compile(
    r"(\d|(?<![^\W\d_])([^\W\d_]{1,2}|nadp?h?))\+{1,4}(?![^\W\d_])|^\+(?=\d)|^\+/?-|\(\+\)", re.IGNORECASE
)
_MARKS = {
    r"^and/or$|^(and|or)/\d": "write AND or OR between the terms",
    r"^[sl#]\d{1,3}[-:,][sl#]\d{1,3}$": "this looks like several earlier searches; write S1 OR S2",
    r"^\$(w|pre|sen|para|ws)\d*$|,\d+[cn],": f"this looks like {_PROXIMITY}",
    r"^[/@:]|/$|\[[a-z]{2,12}([,/][a-z]{2,12})*\]$|^(?!" + FORMULA + r":)[a-z_][\w.-]{2,}:": (
        "this looks like a field or an operator; write fields like ti,ab=pump, and NEAR5 or ADJ5"
    ),
    r"~": "~ is proximity or a fuzzy match elsewhere; write a NEAR10 b, or truncate with *",
    r"^(?![\d.,x×]+\^).*\^": "^ is a boost elsewhere; keywords have no weights, so leave it out",
    r"!": "! is NOT before a word, and a truncation elsewhere; write NOT, or * for any letters",
    r"^\+": "+ marks a required word or a truncation elsewhere; write AND, or * for any letters",
    r"\+": "+ is a truncation or OR elsewhere; write * for any letters, or OR",
    r"(?<![\d.])(?<!wt)(?<!vol)(?<!mol)(?<!\bat)%": "% is a truncation elsewhere; write * or ?",
    r"[a-z]{3}[*?]\d$|[$](0|\d\d)": "a limit on a truncation is written $1 to $9; write * for more",
    r"^['‘’`´]": 'a phrase needs double quotation marks, as in "fuel cell"',
    r"[{}\\¬]|^[^\[]*\]|\[(?![^\[\]]*\][\w-])": "{ } [ ] \\ and ¬ are no operators here; group with ( )",
    r"^[a-z*$?#]{3,}([,;][a-z*$?#]{3,})+$": "a comma is OR in some tools and AND in others; write OR or AND",
    r"[a-z]{3}&[a-z]{3}": "& needs a space on each side",
    r"\d{4}(\.\.|->)": "a range needs a field; write it like pd=2000..2010",
}


def objection(term: str) -> str | None:
    """Why an unquoted term cannot be taken for words, wherever it stands."""
    cause = next(_objections(term), None)
    return cause and f'{cause}. For the words, write "{term[:40]}"'


def between_operands(term: str, bracketed: bool = False, after_not: bool = False) -> str | None:
    """The same for a term that stands between two operands with no operator beside it."""
    rules = _IN_BRACKETS if bracketed else _NEGATABLE if after_not else _BETWEEN_OPERANDS
    cause = _first(rules, term, "$")
    shown = f"({term})" if bracketed else term
    return cause and f'here {shown} looks like {cause}. For the word, write "{term}"'


def after_an_operand(term: str, rest: str) -> str | None:
    """The same for a term that follows an operand directly. `rest` is the text from the term on."""
    cause = _first(_WITH_WHAT_FOLLOWS, rest)
    return cause and f'here {term} looks like {cause}. For the word, write "{term}"'


def field_without_sign(term: str, rest: str) -> str | None:
    """The same for TI(pump), TITLE-ABS-KEY(pump) and ti all pump, but not for Ti(IV) or In(OH)3."""
    code, after = term.partition("-")[0], rest[len(term) :]
    is_field = (field_name(code) or code.lower() in FIELD_CODES) and not _is_element(code)
    if not (
        (is_field and re.match(r"\(|\s+(all|any|within)\s", after, re.IGNORECASE))
        or (re.fullmatch(_BEFORE_A_BRACKET, code) and re.match(r"\s*\(", after))
    ):
        return None
    ours = field_name(term) or "title,abstract"
    return f'{term} looks like a field; write it like {ours}=(pump OR valve). For the word, write "{term}"'


def search_name(term: str) -> str | None:
    """S1, for whatever a tool calls its first search: S1, L1 or #1."""
    found = re.fullmatch(r"[sl#](\d{1,3})", term, re.IGNORECASE)
    return found and f"S{int(found[1])}"


def _objections(term: str) -> Iterator[str]:
    if re.fullmatch(_CLASS, term, re.IGNORECASE):
        yield f"{term} looks like a class; write cpc={term} or ipc={term}"
    number = None if re.fullmatch(r"[\d,]+000", term) else parse_id(term)
    if number and number.office in _LARGE_OFFICES and len(number.serial) > 5:
        yield f"{term} looks like a publication number; write pn={''.join(number)}"
    if code := _field_code(term):
        yield f"{code} looks like a field; write it in front, like {field_name(code) or 'title'}=pump"
    without_charges = _CHARGE.sub("0", term)
    yield from (cause for mark, cause in _MARKS.items() if re.search(mark, without_charges, re.IGNORECASE))


def _field_code(term: str) -> str | None:
    """In TTL/pump, pump/TI, pump.ti and Ti:pump, but not in Pd/carbon, Al/Ti, CC/CV or in/out."""
    if ":" in term and field_name(code := term.partition(":")[0]):
        return code
    parts = re.split(r"[/,.]", term)
    if len(parts) < 2 or max(map(len, parts)) <= 2:
        return None
    first = parts[0] if term.startswith(f"{parts[0]}/") and not term.lower().startswith("in/out") else ""
    return next((c for c in (first, *parts[1:]) if c.lower() in FIELD_CODES and not _is_element(c)), None)


def _is_element(code: str) -> bool:
    """Chemists write Ti, In and Pd; searchers write TI or ti."""
    return len(code) == 2 and code.istitle()


def _first(rules: Mapping[str, str], text: str, end: str = "") -> str | None:
    return next((cause for rule, cause in rules.items() if re.match(f"({rule}){end}", text, re.I)), None)
