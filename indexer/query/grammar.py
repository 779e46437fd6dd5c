"""The grammar of the keyword language, with the spellings of Espacenet, the USPTO and Google Patents."""

from lark import Lark

from indexer.query.lookalikes import FORMULA

_END = r"(?![^\s()\"])"
_SUFFIX = r"\.[a-z]{2,12}(,[a-z]{2,12}){0,9}\.(?![^\s),;])"
_NAME = r"@?[a-z][a-z,_.]{0,80}"
# A class or a number as it is printed, with spaces, is one value.
_SPACED_CLASS = r"[a-hy]\d\d[a-z] +\d{1,4} ?\/ ?\d+(\/low|\/exact)?(?![\d*$?+])"
_SPACED_NUMBER = r"(?-i:[A-Z]{2} \d[\d,\/]{5,}( [A-Z]\d?\b)?)"
# The brackets in Fe(III), poly(A), (meth)acrylate and (S)-ibuprofen belong to the term.
_CHEMICAL = (
    rf"\b({FORMULA}\((?-i:[A-Z])\w{{0,9}}\)|poly\([\w,-]{{1,60}}\))|\(meth\)(?=\w)|\([rsez+±-]\)(?=-\w)"
)
_RULES = rf"""
clause: term (JOIN? term)*
term: NOT? operand (NEAR operand)*
operand: PREFIX? (WORD | QUOTED | "(" clause ")") SUFFIX? | LIST QUOTED | COMPARISON | PREFIX RANGE

JOIN.4: /(and|or){_END}|&&?|\|\|?/i
NOT.4: /(and)?not{_END}|(?<![^\s(])(-(?=[^\W\d]|["(*?])|!(?=[\w"(]))/i
NEAR.4: /((near|adj)(\/?\d+)?|prox\/[^\s()"]+){_END}/i
LIST.3: /{_NAME}\s+(all|any|within)\s*(?=")/i
COMPARISON.3: /{_NAME}:?(\s*[<>]=?\s*("[^"]*"|[\d.\/-]+))+/i
PREFIX.2: /(?!{FORMULA}:\w){_NAME}(\s*=|:)/i
SUFFIX.2: /{_SUFFIX}/i
RANGE.2: /\[\s*[^\s\[\]]+\s+to\s+[^\s\[\]]+\s*\]/i
QUOTED: /"[^"]*"/
WORD: /{_SPACED_CLASS}|{_SPACED_NUMBER}/i
    | /(?![,;]|(and|or|not|NEAR_WORD){_END})({_CHEMICAL}|(?!{_SUFFIX})[^\s()"=<>&|]|(?<=\w)&(?=\w))+/i
%ignore /[\s,;]+/
""".replace("NEAR_WORD", r"(?-i:NEAR)|near\/?\d+|adj(\/?\d+)?")

GRAMMAR = Lark(_RULES, start="clause", parser="lalr", propagate_positions=True, keep_all_tokens=True)
