import pytest
from filelock import FileLock
from platformdirs import user_cache_path

from memory_garden.models.local import LocalModels, download
from memory_garden.models.local.catalogue import BASES
from memory_garden.support.reporting import Reporter


@pytest.fixture(scope="session")
def model_cache():
    return user_cache_path("memory-garden", appauthor=False) / "models"


@pytest.fixture(scope="session")
def models(model_cache):
    fetched = LocalModels(model_cache, None, Reporter())
    fetched.fetch()
    return fetched


@pytest.fixture(scope="session")
def base_files(model_cache):
    """The product deletes its download once the models are assembled, so the tests keep their own."""
    folder = model_cache.parent / "tests"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "download.lock"):
        return {b: {file: download.from_hub(b, file, folder, None, lambda _: None) for file in b.files} for b in BASES}
