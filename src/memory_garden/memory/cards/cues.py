"""The phrases by which a sentence shows its layer."""

import re
from functools import lru_cache

from memory_garden.text.terms import terms

LONGEST_READ = 600  # Some cues take quadratic time, and a sentence shows its kind early.


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_OPENING = r"(?:^|[,;:—]\s*)(?:(?:and|but|so|then|please|just|also)\s+)*"
_VERB = (
    "add|apply|ask|attach|back up|book|build|bump|call|cancel|check|choose|clear|click|close|commit|confirm|copy|create"
    "|delete|deploy|disable|download|edit|email|enable|enter|escalate|export|fill|fold|get|go|hold|import|install|keep|leave"
    "|let|lock|log|make|merge|move|notify|open|page|pause|pick|press|pull|push|put|read|rebuild|record|remove|replace"
    "|reply|report|reset|restart|retry|revert|roll|run|save|select|send|set|sign|skip|start|stop|submit|switch|tag|take|tell"
    "|test|turn|unplug|update|upload|use|verify|wait|warn|wear|write"
)
_CONDITION = r"(?:if|when(?:ever)?|before|after|unless|once|until|as soon as|every time|each time)"

# Whatever the verb, an English clause that opens with one word and then its object is an order.
_ORDER = (
    r"(?!(?:in|on|at|for|with|by|to|of|all|both|after|before|during|if|when|and|but|so|now|today|then|is|are|was"
    r"|across|over|under|from|about|around|since|unlike|like|half|such|what|where|why|how|which|not|that|only|even)\b)"
    r"[a-z]+(?<!ed)(?<!ing)(?<!ly)(?<![^s]s) (?:the|a|an|it|them|me|us|your|each|all|for)\b"
)
_IMPERATIVE = (
    rf"(?:(?:{_VERB})\b(?! (?:\S+ )?(?:is|are|was|were|\w+ed|meets|starts)\b(?! \w+ (?:before|after)))|{_ORDER})"
)
_ACT_ZH = "停止|暂停|中止|回滚|取消|拒绝|通知|上报|联系|确认|检查|备份|打电话|问我|告诉|提醒|找"

RULE = _any(
    # Prohibitions and obligations.
    rf"{_OPENING}(?:never(?! mind)|always|do not|don['’]t|avoid|make sure|be sure|ensure|remember to|under no circumstances)\b",
    r"\b(?:must(?! have (?:been|\w+ed)| be (?:nearly|about|around|over|so|very))|mustn['’]t|shall|may not|may only)\b",
    r"\bshould(?:n['’]t| not| never| always| only)\b|\bcannot be (?:taken|shared|left|skipped)\b",
    r"\b(?:you|we|everyone) (?:never|always|should|cannot|can['’]t|(?:have|has|need|needs) to)\b",
    r"\b(?:not allowed|not permitted|(?:is|are) not to|forbidden|prohibited|off[- ]limits|from now on|going forward)\b",
    r"\b(?:needs?|requires?) (?:\w+ ){0,2}(?:approvals?|sign-off|reviews?|permission)\b",
    rf"^only (?:{_VERB})\b|^no \w+(?: \w+)? (?:on|after|before|without|during|until|unless)\b",
    r"^(?:nobody|no one) (?:is to|may|should|can)\b",
    "必须|务必|禁止|严禁|不得(?!不|了|已)|不准(?!确|时)|不许|切勿|请勿|千万(?:别|不|要)|一律|绝不|不允许|一定[要得]",
    "(?<![要需])不要(?!紧|钱)|(?:^|[，；：、]|以后|今后|就|先|都|也|时|前)别(?!人|的|名|墅|处)|只(?:能|准|许)在",
    "^(?!我(?!们)|他|她).*(?:(?:绝对|都|坚决|以后)不能|不能(?:带|把|随|擅自|私自)|不可以|不应)|(?<![我他她还不只])记得|(?:^|，|尽量)避免|需要?先|[需须](?:要)?经",
    # An order with a condition.
    rf"^{_CONDITION}\b.*,\s*(?:then |first |please )?{_IMPERATIVE}",
    rf"^(?:only |please )?{_IMPERATIVE}.*\b(?:{_CONDITION}|only|instead of|rather than|not)\b",
    f"就(?:给.{{1,6}})?(?:{_ACT_ZH})(?!了)|才(?:能|可以)|^(?:以后|今后).*(?:都|要|先|用)",
    f"(?:如果|要是|一旦|凡是|每次|每当|遇到|若).*(?:就要|就得|都要|先|立即|立刻|马上|请|应该|应当|，(?:{_ACT_ZH}))",
    "(?:(?<![目当从提眼])前|(?<![暂小有平同临当])时|的时候)，?(?:都|一定)?(?:要|需要|应该|先)",
)
CONSEQUENCE = _any(r"[,;]\s*(?:so|therefore|which is why)\s+|;\s+", "[，,；](?:所以|因此|因而)|；|，(?=以后|今后)")
CAUSE = _any(r",?\s+(?:because|since)\s+", "[，,](?:因为)")
CONTINUES = _any(r"^(?:otherwise|instead|or else|if not|if so)\b", "^(?:否则|不然|要不然)")
POINTS_BACK = _any(
    r"\b(?:it|that|this|them|there)\b\W*(?:again|$|\b(?:on|in|without|before|after|unless))", "它|这样|那样|这么"
)

FIRST_ITEM = re.compile(r"(?:^|(?<=[\n：:；;。，.,]))[ \t]{0,4}((?:1(?:[.)]\s|[、）])|step 1|第[一1]步))", re.I)
LIST_ITEM = re.compile(r"(?:^|(?<=[\s：:；;。，]))(?:\d{1,2}(?:[.)]\s|[、）])|step \d|第[一二三四五六\d]步)", re.I)
SEQUENCE = _any(
    r"\b(?:first|then|next(?=,)|after that|afterwards|finally|lastly)\b",
    "首先|(?<![优事原预领祖])先(?!生|前)|然后|接着|随后|(?<!不)再|最后",
)
NEXT_STEP = _any(
    r"^(?:then|next|after that|afterwards|finally|lastly|second|third)\b", "^(?:然后|接着|随后|再|最后|其次)"
)
HOW_TO = _any(
    r"^(?:to \w+[^,:]*[,:]|how to\b|\w+ing [^,:.]*:)|\b(?:steps|procedure|recipe|checklist|routine|workflow)\b[^.:]*:",
    rf"^(?:{_VERB})\b.* by \w+ing\b",
    "(?:步骤|流程|方法|做法|办法)(?:是|如下|为|[：:，])|即可|就行了?$|^(?:如何|怎么|怎样)[^？?]*[：:]",
    "^(?:[^，：是有]{2,10}：|[^，]{2,10}时，|把)(?:[^，了是]{2,12}，){2}",
)
COMMAND = _any(rf"{_OPENING}(?:first |next,? |finally,? )?{_IMPERATIVE}")
STEP_BREAK = _any(r",|;|\band\b|→|->", "，|；|、")

ONE_OCCASION = _any(
    r"\b(?:today|yesterday|tonight|last night|this (?:morning|afternoon|evening|run|time)|just now|ago|nightly)\b",
    r"\b(?:run|build|job|attempt|trial|batch|pipeline) #?\d+|\bat \d{1,2}:\d\d\b|\d{4}-\d\d-\d\d",
    r"^(?:I |we )?(?:just )?(?:ran|tried|tested|benchmarked|measured)\b",
    r"今天|昨天|昨晚|今早|今晚|刚才|刚刚|这次|本次|上午|下午|凌晨|试了|测了|跑了|\d:\d\d|第\s*\d+\s*[次轮]|\d+\s*月\s*\d+\s*[日号]",
)
OUTCOME = _any(
    r"\b(?:ran|passed|failed|took|finished|completed|crashed|returned|exited|timed out|succeeded|measured|scored"
    r"|processed|peaked|threw|tested|tried|showed|logged|reached|errored|restarted|went out|benchmarked)\b",
    "跑了|跑完|通过|失败|耗时|用时|用了|花了|报错|超时|崩溃|成功|完成|返回|测得|测了|试了|处理了|挂了",
)
READOUT = _any(
    r"\bexit(?:ed with)? (?:code|status) \d|\b\d+ (?:tests? )?(?:passed|failed)\b",
    r"\b(?:processed|imported|exported|skipped|copied) \d|(?:处理|导入|导出|跳过)了\s*\d",
    r"\b(?:took(?: \w+)?|(?:completed|finished|ran) in) \S+ (?:ms|s|sec|min|hour)|(?:耗时|用时|[用花]了)\s*\S{1,6}\s*(?:秒|分钟|小时)",
    r"退出码|\d+\s*[个条项].{0,4}(?:通过|失败)",
)

INSIGHT = _any(
    # A finding, a cause, and behaviour that nobody would expect.
    r"\b(?:turns? out|turned out|found that|learn(?:ed|t) that|discovered|in (?:our|my) experience|workaround)\b",
    r"\b(?:root cause|the (?:reason|trick|catch|fix|cause)|because|caused by|causes|makes (?:the|our|it)|leads to"
    r"|due to|which (?:means|is why))\b",
    r"\b(?:undocumented|silently|actually|contrary to|although|despite|even (?:when|if|though)|only (?:works|when|if)"
    r"|(?:ignores|drops|fails|breaks|hangs|rejects|returns)\b.* (?:when|if|unless))\b",
    "原来|发现|经验|诀窍|关键在于|根因|根本原因|原因是|原因在于|是因为|由于|导致|意味着|会.+所以",
    "静默|悄悄|文档(?:里|中)?没|实际上|其实|即使.+也|只有.+才(?!能|可以)|(?<![暂小有平同临当])时会",
)
PARTICULAR = re.compile(
    r"`[^`]+`|\d|\w_\w|[a-z][A-Z]|\w\.[a-z]{2,}|(?<=[a-z,] )[A-Z]\w+|--\w|\b[A-Z]{2,}"
    r"|(?i:\b(?:our|internal|in-house|vendor|supplier|undocumented|legacy|staging|this (?:repo|project|team))\b)"
    r"|我们|咱们|内部|自研|公司|供应商|这个项目|本项目|这台|那台|旧版|[\u4e00-\u9fff] ?[A-Za-z]{2,}"
)
# Someone's own story is no use elsewhere.
PERSONAL = _any(
    r"^(?:I|my|he|she)\b(?! (?:found|learn|discover))",
    r"^\w+ (?!turned|learned|discovered)\w+ed\b",
    "^(?:我(?!们|发现)|他|她)",
)

REQUEST = _any(
    r"^(?:please )?(?:remember|note|keep in mind|for the record)(?: that\b|[:,])\s*",
    "^(?:请|帮我|你)?(?:记住|记一下|记下)[：:，,]?",
)
SMALL_TALK = _any(
    r"^(?:(?:ok(?:ay)?|thanks?|thank you|yes|no|sure|hi|hello|great|cool|nice|lol|done|got it|sounds good|test(?:ing)?"
    r"|todo|tbd|好的?|嗯|谢谢|收到|你好|哈|明白了?|知道了|测试)\W*)+$"
)
QUESTION = re.compile(r"[?？]\W{0,8}$")

# What a rule is about, as against what it then demands.
TRIGGER = _any(
    r"\b(?:if|when(?:ever)?|before|every time|each time)\b([^,.;]+)",
    "(?:如果|要是|一旦|凡是|每次|每当|遇到)([^，。；]+)|([^，。；]+?)(?:之前|以前|前|的时候|时)(?=[，,必务一要先都请不别记得])",
)
EXCEPTION = _any(r"\b(?:without|unless|until|except)\b.*", "除非.*|否则.*")
WEEKDAY = _any(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b", "(?:周|星期|礼拜)[一二三四五六日天末]")
NEW_LINE = re.compile(r"(?<=\S)[ \t]*\n\s*(?=[^\sa-z])")

# In conversations.
TASK = _any(
    r"^(?:(?:ok(?:ay)?|now|please|and|also),? )*(?:can you|could you|let['’]s|I (?:want|need) you|help me|fix|implement"
    r"|show|explain|look|find|refactor|rename|investigate|try|continue)\b",
    "^(?:请你?|麻烦你?|你)?(?:帮我|帮忙|看看|看一下|修复|修一下|解释|实现|继续)",
)
FOR_NOW = _any(
    r"\b(?:for now|this time|right now|just yet|for the moment|in this (?:pr|change|task))\b", "这次|暂时|先别|先不"
)
LASTING = _any(
    r"\b(?:never|always|must|ever|from now on|going forward|whenever|every time|each time|before)\b",
    "以后|今后|每次|每当|一律|永远|必须|务必|禁止|严禁|凡是|千万",
)
STANDING_FACT = _any(
    # A decision, a move, and a strong taste.
    r"\b(?:we|I|the team)(?:['’]ve| have| has)? (?:went with|gone with|decided|settled on|chose|agreed|switched to|moved to|ditched)\b",
    r"\bI(?: really)?(?: (?:can['’]t|cannot) (?:stand|bear)| hate| dislike|['’]m allergic)\b(?! (?:it|this|that|to)\W*$)",
    "(?:最后|最终)(?:还是)?(?:决定|选|定|用)|(?:我们?|团队).{0,6}(?:决定|换成了?|改用|搬到)|受不了|最烦|讨厌|过敏",
    r"^(?:(?:by the way|btw|fyi),? )?(?:I (?:prefer|live|work (?:at|for|as|in)|use|am allergic)|we (?:use|keep|deploy|host)"
    r"|(?:our|my)(?: [\w'-]+){1,4} (?:is|are|lives?|runs?|uses?) (?!not\b|still\b|\w+ing\b|broken|down|slow))",
    "^(?:对了，|顺便说一下，)?(?:我(?:更|比较|一直)?(?:喜欢|习惯|偏好|住在|对.+过敏)|(?:我们|我的).{0,14}(?:用的是|使用|放在|部署在|是))",
)
SUMMARY = _any(
    r"(?:^|(?<=\n)|(?<=[.!] ))[#* ]*(?:in summary|to sum(?:marise|marize| up)|in short|summary|takeaways?|lessons?(?: learned)?"
    r"|conclusion|tl;dr)\**(?:[:,]\**|[ \t]*\n)",
    r"(?:总结(?:一下)?|小结|结论是?|总之|综上(?:所述)?|经验是)\**(?:[：:，]\**|[ \t]*\n)",
)
TOLD_STEP = {
    "search": _any(r"\b(?:search(?:ed|ing)?|look(?:ed|ing)? (?:it )?up)\b", "搜索|搜了|查了|查一下|查找|检索"),
    "learn": _any(
        r"\b(?:found|read|learn(?:ed|t)|says?|according to|turns out)\b", "发现|了解到|读了|文档[说里写]|得知"
    ),
    "apply": _any(
        r"\b(?:appl(?:ied|ying)|changed|fixed|updated|added|set|switched)\b", "应用|修改|改成|改了|修复|加上|换成"
    ),
}


@lru_cache(maxsize=20_000)
def trigger(rule: str) -> str:
    """The part of a rule that names the action or situation which it is about. A day alone is neither."""
    rule = WEEKDAY.sub(" ", rule[:LONGEST_READ])
    conditions = [part for found in TRIGGER.findall(rule) for part in found if terms(part)]
    return " ".join(conditions) or EXCEPTION.sub("", rule)
