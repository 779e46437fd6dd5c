import pytest
from tokenizers import Tokenizer

from reranker.models.bases import fetch_base
from reranker.models.embedder import EMBEDDER, cosines

CLAIM = "A check valve in which a spring presses a ball against a seat."
TRANSLATIONS = [
    "Rückschlagventil, bei dem eine Feder eine Kugel gegen einen Sitz drückt.",
    "一种止回阀，其中弹簧将球压在阀座上。",
    "Valvola di ritegno in cui una molla preme una sfera contro una sede.",
]
OTHER_THINGS = ["A router that forwards data packets.", "A pump in which a motor turns an impeller."]


@pytest.fixture
def embedder(shipped_reranker):
    return shipped_reranker.embedder


def test_a_translation_is_nearer_than_another_thing_in_the_same_language(embedder):
    claim = embedder.shared_meaning([CLAIM])
    same, other = (cosines(claim, embedder.meanings(texts)) for texts in (TRANSLATIONS, OTHER_THINGS))
    assert min(same) > max(other) + 0.1


def test_a_cosine_does_not_depend_on_what_else_is_compared(embedder):
    claim, others = embedder.shared_meaning([CLAIM]), embedder.meanings(TRANSLATIONS)
    assert cosines(claim, others) == [cosines(claim, [other])[0] for other in others]
    assert cosines(claim, [claim]) == [pytest.approx(1)]


def test_its_tokens_are_those_of_the_models_own_tokenizer(embedder):
    texts = [CLAIM, *TRANSLATIONS, "5 µm ≤ d, ﬁne \U0001f9ea 𓀀"]
    own = Tokenizer.from_file(str(fetch_base(EMBEDDER).folder / "tokenizer.json"))
    rows = embedder.runtime.windows.openings(texts, 512)
    assert [row.ids.tolist() for row in rows] == [own.encode(text).ids for text in texts]
