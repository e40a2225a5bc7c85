"""The kind of a skill, by its words, unless the user chose one."""

import re

from memory_garden.memory.cards.cues import LONGEST_READ
from memory_garden.memory.records import Card, SkillKind

_CUES: dict[SkillKind, str] = {
    "publishing": r"\b(?:publish|releas|deploy|ship|announc|upload|post(?:s|ing)?\b|newsletter|submit)|发布|发版|上线|部署|投稿|推送|上传",
    "integration": r"\b(?:api|webhook|connect|integrat|sync|import|export|oauth|mcp|endpoint|plugin|sdk)"
    r"|接入|对接|集成|接口|同步|导入|导出|连接",
    "generative": r"\b(?:generat|draft|writ(?:e|ing)|compos|draw|design|render|translat|scaffold|plot)|生成|起草|写|画|绘制|设计|翻译",
    "knowledge": r"\b(?:research|search|look(?:ing)? up|find|summari[sz]|analy[sz]|investigat|diagnos|learn|stud(?:y|ies))"
    r"|调研|检索|搜索|查|总结|分析|学习",
}
_PATTERNS = {kind: re.compile(cues, re.IGNORECASE) for kind, cues in _CUES.items()}
_PURPOSE = re.compile(r"[^,:，：\n]*")


def kind_of(skill: Card) -> SkillKind:
    """What it is for, which its opening says, outweighs what its steps mention."""
    text = skill.text[:LONGEST_READ]
    purpose = _PURPOSE.findall(text)[0]
    scores = {kind: len(cue.findall(text)) + 2 * bool(cue.search(purpose)) for kind, cue in _PATTERNS.items()}
    best = max(scores, key=scores.__getitem__)
    return skill.skill_kind or (best if scores[best] > 1 else "procedural")
