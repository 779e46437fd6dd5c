"""Long proximities on the embedded store, whichever way they are decided."""

from concurrent.futures import CancelledError
from itertools import islice, product
from string import ascii_lowercase

import pytest
import tantivy

from indexer.query import cost, parse
from indexer.stores.embedded.proximity import settle

NEAR = parse('ab=("solid electro*" NEAR40 "active mat*")')


def settled(texts, near=NEAR, check=lambda: None, read=lambda text: text):
    """The numbers of the texts that match."""
    builder = tantivy.SchemaBuilder().add_text_field("id", fast=True, tokenizer_name="raw")
    index = tantivy.Index(
        builder.add_text_field("abstract", stored=True, tokenizer_name="whitespace").build()
    )
    with index.writer(num_threads=1) as writer:
        for number, text in enumerate(texts):
            writer.add_document(tantivy.Document(id=str(number), abstract=text))
    index.reload()
    searcher = index.searcher()
    every = tantivy.Query.all_query()
    node = settle(
        near, every, searcher, index.schema, lambda at, field: read(searcher.doc(at)[field][0]), check
    )
    return sorted(map(int, node.values))


def slowly(text):
    """Makes reading so dear that the engine decides all but the first record."""
    sum(range(3_000_000))
    return text


@pytest.mark.parametrize("read", [str, slowly])
def test_the_distance_is_exact_in_both_orders(read):
    phrases = ["solid electrolyte", "active material"]
    texts = [f" {'x ' * gap}".join(pair) for gap in range(45) for pair in (phrases, phrases[::-1])]
    decoy = f"electrolyte active solid electrode {'x ' * 40}active material"
    assert settled([*texts, decoy], read=read) == list(range(80))


def test_no_match_is_lost_among_very_many():
    assert len(settled(["solid electrolyte active material"] * 10_050)) == 10_050


def test_a_truncation_too_broad_for_the_engine_is_decided_by_reading():
    crowd = " ".join("zz" + "".join(end) for end in islice(product(ascii_lowercase, repeat=3), 17_000))
    texts = [f"thin film {crowd}", "zzz x thin film", f"zzz {'x ' * 50}thin film"]
    assert settled(texts, parse('ab=(zz* NEAR40 "thin film")')) == [0, 1]


def test_cancelling_stops_the_work_at_the_next_step():
    texts_read = []

    def check():
        if texts_read:
            raise CancelledError

    with pytest.raises(CancelledError):
        settled(
            ["solid electrolyte active material"] * 9, check=check, read=lambda t: texts_read.append(t) or t
        )
    assert len(texts_read) == 1


def test_the_estimate_grows_with_the_query_and_the_store_but_levels_off_with_the_distance():
    queries = ["cell", '"fuel cell*"', *(f'"fuel cell*" NEAR{n} "active mat*"' for n in (3, 50, 100))]
    word, phrase, close, far, farthest = (cost.seconds(parse(query), 5000) for query in queries)
    assert word < phrase < close < far == farthest
    assert cost.seconds(parse(queries[-1]), 500) == pytest.approx(farthest / 10)
    assert cost.seconds(parse(queries[-1]), 5_000_000) == pytest.approx(farthest * 1000)
