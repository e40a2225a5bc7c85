import numpy as np
import pytest

from memory_garden.engines.local.neighbours import ABSENT, Neighbours
from memory_garden.models.local.weights import unit_rows


@pytest.fixture(scope="module")
def points():
    random = np.random.default_rng(0)
    return unit_rows(random.normal(size=(400, 32)).repeat(8, 0) + 0.4 * random.normal(size=(3200, 32)))


def exact(points, labels, count):
    return np.argsort(-np.where(labels[:, None] == labels, ABSENT, points @ points.T), axis=1)[:, :count]


def test_a_small_vault_gets_its_exact_neighbours_from_other_occasions(points):
    points, labels = points[:700], np.arange(700) // 2
    rows, _ = Neighbours(points, labels).nearest(points, labels, 5)
    assert (rows == exact(points, labels, 5)).all()


def test_a_large_vault_gets_nearly_all_of_them(points):
    labels = np.arange(len(points))
    rows, _ = Neighbours(points, labels, exact_up_to=100).nearest(points, labels, 5)
    assert (rows == exact(points, labels, 5)).mean() > 0.97


@pytest.mark.parametrize("size", [0, 1, 3])
def test_places_without_a_point_are_marked(points, size):
    _, likeness = Neighbours(points[:size], np.arange(size)).nearest(points[-1:], np.array([-1]), 5)
    assert (likeness > ABSENT).sum() == size
