import random
import shutil
from collections import Counter

import pytest
from safetensors.numpy import load_file

from indexer.prefilter.terms import terms
from indexer.records.patent import Patent
from indexer.stores import open_store
from indexer.stores.protocol import Filters
from plugin_api.experiments.examples import reranker_examples
from reranker.errors import ModelError, TrainingError
from reranker.models.manifest import ADAPTER, SHIPPED, read_manifest
from reranker.training.pairs import NEIGHBOUR_TARGET, HardGroups, Source, permuted
from tests.fixtures.models import printed_json


def patent(number, **fields):
    text = [f"The valve {number} has a seat of kind{number} in paragraph {n}. " * 12 for n in range(3)]
    record = {
        "claims": [f"1. A valve with a seat of kind{number}."],
        "description": text,
        "ipc": ["F16K1/00"],
    }
    return Patent(id=f"US{7000000 + number}B2", abstract=f"Valve {number}.", **record | fields)


@pytest.fixture(scope="module")
def valves(tmp_path_factory):
    """1 and 2 share a priority, 3 and 4 their text, 5 is in another class; all cite two papers."""
    parent = [{"number": "US61175208", "kind": "provisional", "date": "2009-05-04"}]
    special = {1: {"related": parent}, 2: {"related": parent}, 5: {"ipc": ["G06F1/00"]}}
    special[4] = {"description": patent(3).description}
    papers = [
        Patent(id=f"paper-{n}", title="Valves", description=[f"A valve and seat, {n}."]) for n in range(5)
    ]
    store = open_store(str(tmp_path_factory.mktemp("valves")), create=True)
    for n in range(1, 13):
        cited = [{"id": f"paper-{n % 4}", "by": "examiner"}, {"id": "paper-4", "by": "applicant"}]
        papers.append(patent(n, citations=cited, **special.get(n, {})))
    store.write(papers)
    return store


def test_the_papers_negatives_are_the_same_claims_and_pieces_permuted_across_patents():
    patents = [
        Source(key, key, "", [f"{key}{n}" for n in range(size)], [key])
        for key, size in zip("abcd", (3, 9, 6, 5), strict=True)
    ]
    groups = permuted(patents, random.Random(0))
    own, foreign = zip(*(group.texts for group in groups), strict=True)
    assert Counter(own) == Counter(foreign) == Counter(piece for p in patents for piece in p.pieces)
    assert all(g.texts[0][0] == g.claim != g.texts[1][0] and g.targets == [1, 0] for g in groups)


@pytest.mark.parametrize("seed", range(4))
def test_no_negative_is_of_the_same_family_and_validation_patents_are_never_seen(valves, seed):
    examples = reranker_examples(valves, Filters(), limit=100, seed=seed, hard=True)
    family = {key[2:-2][-2:]: source.family for key, source in examples.sources.items()}
    assert family["01"] == family["02"] != family["03"] == family["04"]
    unseen = {source.family for source in examples.validation}
    assert unseen
    for source in examples.training:
        assert source.neighbours
        assert not {examples.sources[key].family for key in source.neighbours} & {source.family, *unseen}
    groups = HardGroups(examples.training, examples.sources, terms)
    drawn = {text for n in range(100) for text in groups.draw(random.Random(n)).texts}
    assert not drawn & {piece for source in examples.validation for piece in source.pieces}


def test_examiners_citations_are_positives_and_what_others_cite_negatives(valves):
    for source in reranker_examples(valves, Filters(), limit=100, seed=0, hard=True).training:
        assert source.cited == [f"paper-{int(source.key[2:-2]) % 4}"]
        assert source.cited_neighbours
        assert not {*source.cited, "paper-4"} & {*source.cited_neighbours}


@pytest.mark.parametrize("seed", range(3))
def test_a_patent_and_what_it_cites_are_never_each_others_negatives(valves, seed):
    citing, cited = patent(7).id, patent(8).id
    examples = reranker_examples(
        valves, Filters(), limit=100, seed=seed, hard=True, judgments={citing: [cited]}
    )
    assert cited not in examples.sources[citing].neighbours
    assert citing not in examples.sources[cited].neighbours


def test_short_texts_and_plain_words_are_drawn_under_every_label(valves):
    examples = reranker_examples(valves, Filters(), limit=100, seed=0, hard=True)
    groups = HardGroups(examples.training, examples.sources, terms)
    drawn = [groups.draw(random.Random(n)) for n in range(200)]
    short = {
        y
        for group in drawn
        for text, y in zip(group.texts, group.targets, strict=True)
        if len(text.split()) <= 3
    }
    assert short == {1, NEIGHBOUR_TARGET, 0}
    assert {group.claim.split()[0] for group in drawn} == {"A", "Valve"}, "claims and abstracts"


def test_training_can_be_held_to_a_class(valves):
    examples = reranker_examples(valves, Filters(ipc=("F16K",)), limit=100, seed=0, hard=False)
    assert len(examples.sources) == 11
    with pytest.raises(TrainingError, match="the store has 1 that match"):
        reranker_examples(valves, Filters(ipc=("G06F",)), limit=100, seed=0, hard=False)


@pytest.fixture
def train(tiny_bert, fictional_store):
    base = ("--base", tiny_bert, "--store", fictional_store, "--device", "cpu")
    return lambda out, *options: printed_json("train", "reranker", "--out", out, *base, *options)


def test_the_papers_method_ends_with_an_export_and_a_card_and_the_model_searches(
    train, tmp_path, fictional_store
):
    facts = train(
        tmp_path / "model", "--negatives", "random", "--epochs", "1", "--credit", "Fictional patents."
    )
    assert facts["validation_patents"] >= 2
    assert "Fictional patents." in (tmp_path / "model/README.md").read_text()
    assert (tmp_path / "model/onnx/cpu.onnx").is_file()
    result = printed_json(
        "search", "--claim", "A sensor", "--model", tmp_path / "model", "--store", fictional_store
    )
    assert result["model"] == str(tmp_path / "model")
    assert 0 < result["hits"][0]["scores"]["sigmoid"] < 1


def test_an_interrupted_run_resumes_to_the_same_weights(train, tmp_path, monkeypatch):
    from reranker.training import loop, rerank

    options = ("--epochs", "1", "--no-export", "--layers", "1", "--condensed")
    steps = train(tmp_path / "whole", *options)["pairs"] // rerank.PAIRS_A_STEP
    draw, calls = HardGroups.draw, []

    def interrupted(self, rng):
        calls.append(1)
        if len(calls) == 9:
            raise InterruptedError
        return draw(self, rng)

    monkeypatch.setattr(HardGroups, "draw", interrupted)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(InterruptedError):
        train(tmp_path / "resumed", *options)
    train(tmp_path / "resumed", *options)
    assert len(calls) == rerank.PAIRS_A_STEP // 4 * steps + 1, "no step is repeated"
    assert (tmp_path / "resumed" / ADAPTER).read_bytes() == (tmp_path / "whole" / ADAPTER).read_bytes()
    with pytest.raises(TrainingError, match="other options"):
        train(tmp_path / "resumed", *options, "--seed", "1")


def test_by_default_training_continues_from_the_shipped_adapter_until_the_time_limit(
    tmp_path, fictional_store
):
    options = ("--minutes", "0.001", "--epochs", "1000", "--no-export", "--store", fictional_store)
    facts = printed_json("train", "reranker", "--out", tmp_path, *options)
    assert facts["pairs"] < 1000
    assert (
        facts["pairs_with_earlier_runs"]
        == facts["pairs"] + read_manifest(str(SHIPPED / "reranker"), "reranker").pairs
    )
    shipped, trained = load_file(SHIPPED / "reranker" / ADAPTER), load_file(tmp_path / ADAPTER)
    moved = [abs(trained[name] - shipped[name]).max() for name in shipped if "lora_B" in name]
    assert 0 < max(moved) < max(abs(shipped[name]).max() for name in shipped if "lora_B" in name) / 2


def test_a_trained_model_is_not_reshaped(tmp_path):
    with pytest.raises(ValueError, match="keeps its shape"):
        printed_json("train", "reranker", "--out", tmp_path, "--layers", "2")


def test_a_folder_with_other_files_is_not_trained_into(train, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(ValueError, match="no run to resume"):
        train(tmp_path)
    assert (tmp_path / "README.md").read_text() == "mine"


def test_an_adapter_is_refused_on_other_weights_and_a_headless_base_is_no_reranker(tiny_bert, tmp_path):
    from dataclasses import replace

    from reranker.training.network import load_network

    model = shutil.copytree(SHIPPED / "reranker", tmp_path / "model")
    replace(read_manifest(str(model), "reranker"), base=str(tiny_bert)).write(model)
    with pytest.raises(ModelError, match="not those that"):
        load_network(str(model), "reranker")
    with pytest.raises(ModelError, match="Train it"):
        load_network(str(tiny_bert), "reranker")
