from concurrent.futures import ThreadPoolExecutor

import pytest

from memory_garden import Garden, GardenError
from memory_garden.models.chat_endpoint import in_background
from memory_garden.support.language import current, speaking

FAILING = [
    lambda garden: garden.search("tea", limit=0),
    lambda garden: garden.memory.forget("M404"),
    lambda garden: garden.memory.tokens.revoke("nobody"),
    lambda garden: garden.memory.for_agent("host", sync=garden.sync).forget("M404"),
]


def is_english(fail, garden):
    with pytest.raises(GardenError) as raised:
        fail(garden)
    return str(raised.value).isascii()


@pytest.mark.parametrize("fail", FAILING)
def test_each_garden_keeps_its_language_in_any_thread(tmp_path, fail):
    gardens = [Garden(tmp_path / name, language=name) for name in ("zh", "en")]
    assert [is_english(fail, garden) for garden in gardens] == [False, True]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda garden: is_english(fail, garden), gardens)) == [False, True]
    assert current() == "en"


def test_a_saved_language_holds_from_the_next_call(tmp_path, monkeypatch):
    monkeypatch.delenv("MG_LANGUAGE")
    garden = Garden(tmp_path)
    Garden(tmp_path).configure({"language": "zh"})
    assert not is_english(FAILING[0], garden)


def test_work_in_the_background_speaks_as_its_caller():
    with speaking("zh"):
        assert in_background(current).result() == "zh"
