import numpy as np
import pytest
from scripted import ScriptedEndpoint, raw, status

from memory_garden.errors import ModelError
from memory_garden.models.remote_encoder import RemoteEncoder
from memory_garden.settings import Settings


def encoder(endpoint):
    return RemoteEncoder(Settings(None, llm_base_url=endpoint.url, llm_embedding_model="vectors"), lambda *_: None)


def by_length(request):
    if sum(map(len, request["input"])) > 3000:
        return status(400, "input is too long")
    return raw({"data": [{"index": n, "embedding": [len(t), 1]} for n, t in enumerate(request["input"])][::-1]})


def test_vectors_come_in_order_at_unit_length():
    with ScriptedEndpoint(by_length) as endpoint:
        vectors = encoder(endpoint).encode(["x" * length for length in range(1, 101)])
        assert encoder(endpoint).encode_query("xxx") == pytest.approx(vectors[2])
    assert vectors[:, 0] / vectors[:, 1] == pytest.approx(range(1, 101))
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)
    assert set(endpoint.paths) == {"/v1/embeddings"} and endpoint.requests[0]["model"] == "vectors"


def test_a_limit_on_the_texts_in_a_request_is_learnt_once():
    def ten_at_most(request):
        return status(400, "batch size is invalid") if len(request["input"]) > 10 else by_length(request)

    with ScriptedEndpoint(ten_at_most) as endpoint:
        vectors = encoder(endpoint).encode(["x" * length for length in range(1, 101)])
    assert vectors[:, 0] / vectors[:, 1] == pytest.approx(range(1, 101))
    assert sum(len(request["input"]) > 10 for request in endpoint.requests) == 3


def test_a_refusal_of_any_size_is_reported():
    with ScriptedEndpoint([status(400, "no such model")]) as endpoint, pytest.raises(ModelError, match="no such model"):
        encoder(endpoint).encode(["a", "b"])


def test_a_text_too_long_for_the_model_is_encoded_by_its_start():
    with ScriptedEndpoint(by_length) as endpoint:
        length, one = encoder(endpoint).encode_query("x" * 4000)
    assert length / one == pytest.approx(2000)


@pytest.mark.parametrize("embeddings", [[], [[1]], [[1], [1, 2]], ["a", "b"], [[], []], [[None], [1]], [1, 2]])
def test_malformed_vectors_are_an_error(embeddings):
    reply = raw({"data": [{"embedding": embedding} for embedding in embeddings]})
    with ScriptedEndpoint([reply]) as endpoint, pytest.raises(ModelError, match="MG_LLM_EMBEDDING_MODEL"):
        encoder(endpoint).encode(["a", "b"])
