import json
import re
from typing import get_args

from memory_garden.memory import records as memory
from memory_garden.records import Authorship, DateSource, Purpose, Reaction, Signal, VerdictKind
from memory_garden.web.app import STATIC
from memory_garden.web.routes.setup import Changes

EN, ZH = (
    {
        key: text
        for file in STATIC.glob(f"strings/**/{name}.json")
        for key, text in json.loads(file.read_bytes()).items()
    }
    for name in ("en", "zh")
)
SCRIPTS = "\n".join(path.read_text(encoding="utf-8") for path in STATIC.rglob("*.js"))


def test_both_languages_have_the_same_strings_with_the_same_blanks():
    def blanks(table):
        return {key: set(re.findall(r"\{\w+\}", text)) for key, text in table.items() if not key.endswith(".one")}

    assert blanks(EN) == blanks(ZH)


def test_every_string_that_a_script_names_exists():
    named = set(re.findall(r'\bt\("([\w.]+)"', SCRIPTS))
    assert len(named) > 100 and named <= EN.keys()


def test_every_value_that_the_server_can_send_has_a_name():
    families = {
        "authorship": get_args(Authorship),
        "dated": get_args(DateSource),
        "signal": get_args(Signal),
        "reacted": get_args(Reaction),
        "verdict": get_args(VerdictKind),
        "consent": get_args(Purpose),
        "setting": Changes.model_fields,
        "layer": memory.LAYERS,
        "link": memory.LINK_TYPES,
        "skill": memory.SKILL_KINDS,
        "card": set(memory.STATUSES) - {"active"},
    }
    assert {f"{family}.{value}" for family, values in families.items() for value in values} <= EN.keys()
