import pytest

from memory_garden import Garden

pytestmark = pytest.mark.models


def test_the_local_engine_recalls_across_languages_and_still_knows_its_blindspots(home):
    garden = Garden(home, engine="local")
    garden.models(download=True)
    memory = garden.memory
    cat, rule = (memory.remember(text).cards[0] for text in ("我的猫叫团子。", "Never run migrations on staging."))
    assert memory.recall("what is my cat called").cards == (cat,)
    assert memory.recall("what is the capital of France").blindspot
    assert memory.gate("在测试环境执行数据库迁移").rules == (rule,)
    assert memory.gate("rename a variable").decision == "allow"
    assert memory.remember("Always run migrations on staging.").cards[0].status == "pending"


def test_meaning_relates_two_cards_that_share_no_word_and_no_listed_matter(home):
    garden = Garden(home, engine="local")
    garden.models(download=True)
    memory = garden.memory
    memory.remember("The van needs diesel.")
    (old,) = memory.remember("I play the guitar in the evenings.").cards
    written = memory.remember("I've switched to piano.")
    assert (written.related, memory.recall("guitar").cards) == ((old,), (*written.cards, old))
    assert memory.remember("Invoices go out on Mondays.").related == ()
