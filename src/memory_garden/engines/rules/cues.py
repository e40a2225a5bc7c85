"""The phrases by which people mark a view, a liking, and a change of mind."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_I = r"\bI(?:['’](?:d|ve|m))?"
_ADVERB = r"(?: (?:now|really|honestly|always|also|still|truly|just|firmly|genuinely|had|have|would|do))*"
_HOLD = r"think|believe|feel|assume|consider|see|regard|insist|swear|like|love|hate|enjoy|prefer|dread|dislike|despise"
_HELD = r"thought|believed|felt|assumed|considered|regarded|insisted|swore|liked|loved|hated|enjoyed|preferred|dreaded"
_HOLD_ZH = "以为|觉得|认为|相信|坚信|认定|喜欢|讨厌|看不起|瞧不上|不屑|反感|排斥|迷信|嫌"

OPINION = _any(
    rf"{_I}{_ADVERB}(?: don['’]t| do not)? (?:think|believe|like|love|hate|enjoy|prefer|dislike|find|rather)\b",
    r"\bin my (?:opinion|view|experience)\b|\b(?:for|to) me,",
    "我(?:也|还是|一直|真的|个人|就是|始终|现在|如今|已经|越来越)*[不很最更]{0,2}(?:觉得|认为|相信|坚信|喜欢|讨厌|宁愿|宁可|受不了)",
    "在我看来|对我(?:来说|而言)|要我说",
)
GENERAL = _any(
    r"\b(?:is|are|beats?|should|ought to|always|never|matters?)\b",
    "是|应该|就该|不该|必须|就得|值得|比|总是|从来|才",
)
FAVOUR = _any(
    r"\b(?:love|like(?<=I like)|enjoy|prefer|best|better|good|great|worth(?:while)?|wonderful|useful|essential|"
    r"important|valuable|joy|pleasure|healthy|wise|right|beats|suits?|helps?)\b",
    "喜欢|热爱|享受|最好|更好|很好|挺好|真好|好事|值得|有用|重要|舒服|划算|靠谱|有意义|有价值|幸福|快乐|美好|适合|自在",
)
DISFAVOUR = _any(
    r"\b(?:hate|dislike|dread|despise|worst|worse|bad|awful|terrible|waste|useless|pointless|overrated|boring|"
    r"mistake|miserable|harmful|stupid|wrong|ruins?|punishment|unbearable)\b",
    "讨厌|厌恶|厌倦|反感|受不了|浪费|没用|无用|糟糕|无聊|痛苦|难受|折磨|坏事|愚蠢|可怕|有害|多余|没意思|没必要",
)
NEGATION = _any(r"\b(?:not|no|never|hardly|nothing|cannot)\b|n['’]t\b", "不(?!过|错|但|仅|管|少)|没有|并非|毫无")

FORMER = _any(
    rf"{_I}{_ADVERB} used to{_ADVERB} (?:{_HOLD}|be (?:convinced|sure|a fan|skeptical|against))\b",
    rf"{_I}(?: had)? (?:once|always|long) (?:{_HELD})\b",
    rf"\b(?:for (?:years|a long time)|years ago|back then),? I (?:{_HELD}|was (?:convinced|sure))\b",
    rf"(?:^|(?<=[，。；！？\s])|我)(?:以前|过去|曾经|从前|原先|当初|小时候|前几年)的?，?我?(?:总是?|一直|很|特别|最|不|也|还)*(?:{_HOLD_ZH})",
)
PRESENT = _any(
    r"(?:\b(?:but|and|yet),? )?\b(?:now(?:adays)?|these days|today|lately|since then)\b(?=\W+\w+\W+\w)",
    "(?:但是?|可是?|不过|而)?(?:现在|如今|后来|这两年|直到)",
)
UNCHANGED = _any(r"\bstill (?:do|think|believe|feel|am)\b", "(?:依然|仍然|还是|也)(?:这么|这样|如此|一样)")
CHANGED = _any(
    rf"{_I}(?: have)? (?:changed my (?:mind|opinion|view)|come (?:a)?round (?:to|on))\b",
    rf"{_I}(?: am)? no longer (?:{_HOLD}|a fan|convinced)\b|\bI was wrong about\b",
    "我(?:已经|渐渐|慢慢)?(?:不再(?:相信|觉得|认为|喜欢|迷信)|改变了(?:看法|想法|观点)|改观)",
    "我的(?:看法|想法|观点|态度)(?:已经|也)?(?:变了|改变了)",
)

REPORTED = _any(
    r"\b(?!I\b)[\w']+ (?:says?|said|thinks|believes|argues|insists|claims|writes|wrote|told me)\b|\baccording to\b",
    "(?<![我来要虽再话小实])说[，：“]|(?<!我)(?:他|她|们|作者)(?:说|觉得|认为)|据说|在(?!我).{1,6}看来",
    r"^[\"“「].*[\"”」]$",
)
ALSO = _any(r"\bstill\b.*\b(?:also|too|as well)\b", "(?:依然|仍然|还是).*(?:同时|但|不过|而).*也")
SITUATION = _any(
    r"^(?:when|if|for (?!me)|with|during|in (?!my))\b",
    "^(?:如果|要是|遇到|对于)|的时候|的话|情况下",
)
REASONS = _any(r"\b(?:because|since|as long as|except|especially)\b", "因为|原因|前提|尤其|只要")

HEDGES = _any(r"\b(?:maybe|perhaps|probably|seems?|feels?|like|actually|lots?)\b", "也许|好像|大概|感觉")

ALL = (FORMER, CHANGED, OPINION, PRESENT, FAVOUR, DISFAVOUR, HEDGES)
