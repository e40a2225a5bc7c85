"""A pattern is compiled on first use, so a mistake in a rare one would show only in a user's run."""

import pkgutil
import re
from importlib import import_module

from memory_garden.text.patterns import lazy

PACKAGES = ("search", "store", "text", "vault")


def test_every_lazy_pattern_compiles():
    packages = [import_module(f"memory_garden.{name}") for name in PACKAGES]
    names = [module.name for each in packages for module in pkgutil.walk_packages(each.__path__, f"{each.__name__}.")]
    values = [value for name in names for value in vars(import_module(name)).values()]
    patterns = [value for value in values if isinstance(value, type(lazy("")))]
    assert patterns
    for pattern in patterns:
        assert pattern.search.__self__.pattern == pattern.pattern


def test_a_lazy_pattern_keeps_its_flags():
    assert lazy("b+", re.IGNORECASE).findall("aBb cb") == ["Bb", "b"]
