import pytest
from platformdirs import user_cache_path

from memory_garden.models.local import LocalModels
from memory_garden.support.reporting import Reporter


@pytest.fixture(scope="session")
def model_cache():
    return user_cache_path("memory-garden", appauthor=False) / "models"


@pytest.fixture(scope="session")
def models(model_cache):
    fetched = LocalModels(model_cache, None, Reporter())
    fetched.fetch()
    return fetched
