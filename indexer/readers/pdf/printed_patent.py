"""A printed US patent or application: front pages, drawing sheets, the description and then the claims."""

import re
from collections import Counter
from difflib import SequenceMatcher

from indexer.claims.splitting import split_claims
from indexer.readers.pdf import front_page
from indexer.readers.pdf.page import Page, Text, rows_of
from indexer.readers.pdf.paragraphs import page_text, texts_of
from indexer.readers.pdf.printed_claims import claims_start, with_mended_numbers
from indexer.readers.pdf.result import PrintedPatent
from indexer.readers.pdf.sheets import headed_sheets

_PAGE_END = "\n\f\n"
_REFERENCES = re.compile(r"References\s*Cited|PATENT\s*DOCUMENTS|PUBLICATIONS|Application\s*Data|cited by")
# Five stars and stray line numbers, as OCR reads them.
_END_MARK = re.compile(r"(?<=\.)\n(?:[^\s.]{1,3}(?:\s|\Z)){1,40}\Z")


def read_patent(pages: list[Page], front: Page, named: str) -> tuple[PrintedPatent, list[str]]:
    """The patent, and the text that is left of each page. `named` is the file's name as an id."""
    later = pages[front.number :]
    sheets = headed_sheets(later)
    heads = [_take_head(page) for page in later]
    id = front_page.number(front, heads, named)
    published = front_page.published(front, heads, id)
    filed, priority = front_page.filed_and_priority(front, published)
    earlier = front_page.prior_publication(front, filed, published)
    title, abstract = front_page.title(front), front_page.abstract(front)
    count = front_page.claim_count(" ".join(line.text for line in front.lines))
    # The list of references may go on for pages. Like the sheets, it is no part of the description.
    references = [p.number for p, head in zip(later, heads, strict=True) if _goes_on_from_the_front(p, head)]
    body = [page for page in later if page.number not in {*sheets, *references}]
    if body:
        title = _better_title(title, body)
    for page in later:
        if page.number in {*sheets, *references}:
            page.lines, page.sideways = [], []
    # In an extract, the claims may follow on the front page itself.
    extract = texts_of([front])[0] if claims_start(page_text(front)) else ""
    if abstract:
        front.lines, front.sideways = abstract, []
    texts = texts_of(pages)
    patent = PrintedPatent(id, title, "", published, filed, priority, sheets, earlier)
    if abstract:
        patent.abstract, texts[front.number - 1] = " ".join(texts[front.number - 1].split()), extract
    end = next((i for i, text in enumerate(texts) if front_page.is_certificate(text[:400])), len(texts))
    if end < len(texts):
        patent.warnings.append(
            f"the certificate on page {end + 1} may change the claims, and was not applied"
        )
    return patent, [*_take_claims(patent, _PAGE_END.join(texts[:end]), count).split(_PAGE_END), *texts[end:]]


def _goes_on_from_the_front(page: Page, head: str) -> bool:
    return bool(re.search(r"\bPage ?\d", head)) and any(_REFERENCES.search(line.text) for line in page.lines)


def _take_head(page: Page) -> str:
    """Removes the running head, however it was misread, and the numbers of the page or columns below it."""
    head: list[Text] = []
    for row in rows_of(page.lines)[:3]:
        text = " ".join(line.text for line in row)
        is_number = re.fullmatch(r"(?:\S{1,3}(?:\s+|$)){1,2}|Page ?\S{1,2}", text)
        is_head = not head and sum(map(str.isdigit, text)) > 4 and not re.search(r"\b[a-z]{4}", text)
        if row[0].baseline > 0.13 * page.height or not (is_number or is_head):
            break
        head += row
    page.lines = [line for line in page.lines if not any(line is other for other in head)]
    return " ".join([*(line.text for line in head), *page.sideways[:1]])


def _better_title(title: str, body: list[Page]) -> str:
    """The title is printed again above the description. Of two readings, the text's own word is right."""
    words = title.split()
    again = " ".join(front_page.capitals(line.text for line in body[0].lines)).split()[: len(words)]
    if len(again) < len(words):
        return title
    text = " ".join(line.text for page in body[:10] for line in page.lines).upper()
    used = Counter(re.findall(r"\w+", text)) - Counter(re.findall(r"\w+", " ".join(again)))
    return " ".join(
        other if not used[word.strip("(),")] and used[other.strip("(),")] and _is_alike(word, other) else word
        for word, other in zip(words, again, strict=True)
    )


def _is_alike(word: str, other: str) -> bool:
    return SequenceMatcher(None, word, other).ratio() > 0.6


def _take_claims(patent: PrintedPatent, text: str, count: int | None) -> str:
    """Gives the text before the claims."""
    if not (found := claims_start(text)):
        return text
    end, start = found
    patent.claim_pages = text.count("\f", 0, start) + 1, text.rstrip().count("\f") + 1
    patent.claims = with_mended_numbers(_END_MARK.sub("", re.sub(r"[\n\f]+", "\n", text[start:]).strip()))
    read = len(split_claims(patent.claims))
    if count and count != read:
        patent.warnings.append(f"the front page counts {count} claims, but {read} were read")
    elif not count and not patent.claims.endswith((".", ")")):
        patent.warnings.append("its last claim breaks off, so pages may be missing at its end")
    return text[:end] + _PAGE_END * text.count(_PAGE_END, end)
