import numpy as np
import pytest

from reranker.models.embedder import Embedder
from reranker.runtime.cache import digest
from reranker.runtime.vector_file import VectorFile

CLAIM = "A check valve with a spring-loaded ball."
SUMMARIES = ["Non-return valve. A spring holds a sphere on its seat.", "Router. It forwards data packets."]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "vectors" / "file"


@pytest.fixture
def new_process(shipped_reranker, path):
    runtime = shipped_reranker.embedder.runtime
    return lambda: Embedder(runtime, file=VectorFile(path, runtime.width, slots=101))


def test_the_same_thing_in_other_words_is_nearer_than_another_thing(new_process):
    same, other = new_process().similarities(CLAIM, SUMMARIES)
    assert same > other + 0.3


def test_a_later_process_embeds_only_the_claim_and_gets_the_same_cosines(new_process):
    first, later = new_process(), new_process()
    assert first.similarities(CLAIM, SUMMARIES, stored=True) == later.similarities(
        CLAIM, SUMMARIES, stored=True
    )
    assert (first.embedded, later.embedded) == (3, 1)


def test_nothing_of_a_claim_or_a_callers_text_reaches_the_disk(new_process, path):
    embedder = new_process()
    embedder.similarities(CLAIM, ["An unfiled draft."])
    assert not path.exists()
    embedder.similarities(CLAIM, SUMMARIES, stored=True)
    on_disk = [
        v.tobytes() in path.read_bytes() for v in embedder.vectors([CLAIM, "An unfiled draft.", *SUMMARIES])
    ]
    assert on_disk == [False, False, True, True]
    assert path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("damage", [lambda b: b[:-1], lambda b: b[:-9] + b"123456789", lambda b: b"junk"])
def test_a_damaged_file_changes_no_result_and_heals(new_process, path, damage):
    cosines = new_process().similarities(CLAIM, SUMMARIES, stored=True)
    path.write_bytes(damage(path.read_bytes()))
    damaged, healed = new_process(), new_process()
    assert [e.similarities(CLAIM, SUMMARIES, stored=True) for e in (damaged, healed)] == [cosines, cosines]
    assert damaged.embedded > healed.embedded == 1


def test_a_cache_that_cannot_be_written_changes_no_result(new_process, path):
    path.parent.touch()
    assert new_process().similarities(CLAIM, SUMMARIES, stored=True) == new_process().similarities(
        CLAIM, SUMMARIES
    )


def test_the_file_is_bounded_and_never_gives_another_keys_vector(path):
    file = VectorFile(path, width=4, slots=10)
    vectors = {digest(str(n)): np.full(4, n, np.float32) for n in range(200)}
    file.write(vectors)
    found = file.read(vectors)
    assert len(found) == 10
    assert all((vector == vectors[key]).all() for key, vector in found.items())
    assert path.stat().st_size == 10 * 32
