"""The safe gate: text that holds a credential never becomes a card."""

import re
import unicodedata

from memory_garden.support.language import tr

_KEY = re.compile(
    r"(?<![A-Za-z0-9])(?:(?:sk|pk|rk)[-_](?=[\w-]{0,80}\d)[\w-]{20,}|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}"
    r"|(?:AKIA|ASIA)[0-9A-Z]{16}|LTAI\w{12,}|AIza[\w-]{30,}|xox[abeprs]-[\w-]{10,}|(?:hf|npm|mgm)_[A-Za-z0-9]{30,}"
    r"|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}|Bearer\s+(?=[\w.~+/-]{0,80}\d)[\w.~+/-]{20,}"
    r"|Authorization: *Basic +[\w+/]{12,})",
    re.ASCII,
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY")
_IN_ADDRESS = re.compile(r"://[^\s:/@]*:(?![$<{*])[^\s/@]{3,}@")
_BANK_CARD = re.compile(r"(?<![\d-])[3-6]\d{3}(?:[ -]\d{4}){3}(?![\d-])")
# Without the word before it, any long id could be one.
_UNSPACED_CARD = re.compile(r"(?:card|visa|卡)\D{0,20}([3-6]\d{14,18})(?!\d)", re.IGNORECASE)
# With no "is" or colon before it, only a value that no sentence would hold counts.
_AFTER_ITS_NAME = re.compile(r"(?:passw(?:or)?d +|密码 *)(?=[!-~]{8})[A-Za-z!@#_]+\d\d", re.IGNORECASE)
_ASSIGNED = re.compile(
    r"(?P<name>pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd|pin)|secret|token|(?:api|access|secret|private)[ _-]?key"
    r"|密码|口令|密钥|秘钥|令牌)(?: (?:for|to|of|on)(?: [\w.-]+){1,4}?)?[\"']?"
    r"\s*(?P<sign>[:=]|\b(?:is|was)\b(?: now)?:?|(?:是|为|改成了?|改为|设成):?)\s*[\"'`“]?(?P<value>[!-~]{4,})",
    re.IGNORECASE,
)
_PASSWORD = re.compile("pass|pwd|pin|密码|口令", re.IGNORECASE)
# A variable, a path or a placeholder says where a secret is kept, which is worth remembering.
_REFERENCE = re.compile(r"[$<{%*~/]|\./|[A-Z]+(?:_[A-Z]+)+$|\w+://|os\.|process\.env|x{4,}$|\d{1,3}-[a-z]+$")
_DESCRIBES = re.compile(r"(?:ed|^(?:kept|same|wrong|weak|strong|long|short|optional|mandatory|unknown|secret))$", re.I)
_SHORTEST_KEY = 12


def find_secret(text: str) -> str | None:
    """What kind of secret the text holds, in words that do not repeat it."""
    text = unicodedata.normalize("NFKC", text)
    if _PRIVATE_KEY.search(text):
        return tr("a private key", "私钥")
    if _KEY.search(text):
        return tr("an API key or token", "API 密钥或令牌")
    if _IN_ADDRESS.search(text) or _AFTER_ITS_NAME.search(text) or any(map(_is_credential, _ASSIGNED.finditer(text))):
        return tr("a password or key", "密码或密钥")
    if any(_passes_luhn(number) for number in _BANK_CARD.findall(text) + _UNSPACED_CARD.findall(text)):
        return tr("a bank card number", "银行卡号")
    return None


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdecimal()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def _is_credential(assigned: re.Match[str]) -> bool:
    value = assigned["value"].rstrip(".,;:)\"'`")
    if _REFERENCE.match(value):
        return False
    wordlike = bool(re.fullmatch(r"[A-Za-z][a-z]*(?:-[a-z]+)*", value))
    if not _PASSWORD.match(assigned["name"]):
        return len(value) >= _SHORTEST_KEY and not wordlike
    # "The password is stored in the safe" goes on; "the password is swordfish" ends there.
    ends_here = value != assigned["value"] or not re.match(r" +\w", assigned.string[assigned.end() :])
    stated = ends_here or assigned["sign"] == ":"
    return not wordlike or assigned["sign"] == "=" or (stated and not _DESCRIBES.search(value))
