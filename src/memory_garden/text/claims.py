"""What a model's prose claims: the words that it quotes, the passages that it cites, and causes."""

import re

_QUOTATION = re.compile(
    r"\"([^\"]+)\"|“([^”]+)”|「([^」]+)」|『([^』]+)』|«([^»]+)»|^\s*>\s*(.+)$|(?<!\w)['‘]((?:[^'‘’\n]|(?<=\w)['’](?=\w))+)['’](?!\w)",
    re.MULTILINE,
)
_CITATION = re.compile(r"[\[【]([AR]\d+(?:[,，、; ]+[AR]\d+)*)[\]】]")
_CAUSE = re.compile(
    r"\b(?:because|caus(?:ed|es|ing)|the cause (?:was|is)|le(?:d|ads?|ading) (?:you )?to|due to|owing to|thanks to|as a result"
    r"|result(?:ed|s|ing) (?:in|from)|(?:ma(?:de|kes?)|drove|pushed|convinced|persuaded|taught) you|changed your mind (?:was|is)"
    r"|(?:the|one) reason|triggered|prompted|sparked|brought about|stems? from|(?:is|was|'s|explains) why|therefore"
    r"|influenced|inspired|driven by|responsible for|contributed to|attributable to|consequently|as a consequence"
    r"|(?:this|that|it|which) changed your)\b"
    r"|影响了|受.{1,12}影响|多亏|契机"
    r"|因为|由于|导致|致使|使得|促使|促成|造成|引起|引发|源于|源自|归因|归功|得益于|所以|因此|因而|原因(?:是|在于)|是.{0,12}的原因|[让使令]你.{0,6}(?:改|变|开始|不再|意识)",
    re.IGNORECASE,
)
_DOUBT = re.compile(
    r"\b(?:whether|(?:can(?:not|['’]t)|do(?:es)?(?: not|n['’]t)) (?:say|tell|know|show|mean|prove)|no evidence|unclear|unknown)\b"
    r"|是否|是不是|无法|不能(?:说|确定|证明|判断)|不代表|不等于|不意味|看不出|不清楚|不确定|没有证据",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(r"[.!?;,。！？；，\n]|\bbut\b|但")


def quotations(text: str) -> list[str]:
    """Without a closing stop or comma, since a sentence's own is often set inside the mark."""
    return ["".join(filter(None, match.groups())).strip().rstrip(".,。，") for match in _QUOTATION.finditer(text)]


def causal_claims(texts: list[str]) -> list[str]:
    """Causal wording outside quotations, unless the same clause first says that it is not known."""
    return [
        cause[0]
        for text in texts
        for clause in _CLAUSE_BREAK.split(own_words(text))
        if (cause := _CAUSE.search(clause)) and not _DOUBT.search(clause, 0, cause.start())
    ]


def cited_ids(texts: list[str]) -> list[str]:
    """The ids in square brackets, outside quotations."""
    cited = " ".join(_CITATION.findall(own_words("\n".join(texts))))
    return list(dict.fromkeys(re.findall(r"\w+", cited)))


def own_words(text: str) -> str:
    return _QUOTATION.sub(" ", text)
