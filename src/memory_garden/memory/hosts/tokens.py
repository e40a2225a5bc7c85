"""Tokens that let a program write or review. Only their hashes are kept."""

from __future__ import annotations

import hashlib
import os
import re

from memory_garden.errors import BadInput, NotFound
from memory_garden.memory.cards.audit_log import AuditLog
from memory_garden.memory.records import PERSON, Grant, Token
from memory_garden.store.memory.hosts import MemoryHosts
from memory_garden.support import clock
from memory_garden.support.arguments import check_choice
from memory_garden.support.language import speaks_its_language, tr

_NAME = re.compile(r"\w[\w.-]{0,39}")


@speaks_its_language
class Tokens:
    def __init__(self, hosts: MemoryHosts, audit_log: AuditLog, language: str) -> None:
        self._hosts, self._audit_log, self.language = hosts, audit_log, language

    def all(self) -> list[Token]:
        return [Token(*row) for row in self._hosts.tokens()]

    def find(self, secret: str) -> Token | None:
        """The token with this secret, unless it was revoked."""
        row = self._hosts.token(_hashed(secret))
        return Token(*row) if row else None

    def create(self, name: str, role: Grant) -> Token:
        """The name becomes the author of what the token writes."""
        check_choice(role, Grant)
        if not _NAME.fullmatch(name) or name.casefold() == PERSON.name:
            raise BadInput(
                tr(
                    "Name the token after its host, in up to 40 letters, digits or hyphens, such as `claude-code`.",
                    "请用宿主的名字给令牌命名，最多 40 个字母、数字或连字符，例如 `claude-code`。",
                )
            )
        secret = "mgm_" + os.urandom(24).hex()
        if not self._hosts.add_token(name, role, _hashed(secret)):
            raise BadInput(
                tr(
                    f"A token named {name} is in use. Revoke it first, or choose another name.",
                    f"已有名为 {name} 的令牌，请先撤销它，或换一个名字。",
                )
            )
        self._audit_log.log(PERSON, "token created", detail=f"{name}, {role}")
        return Token(name, role, clock.now(), secret=secret)

    def revoke(self, name: str) -> None:
        if not self._hosts.revoke_token(name):
            raise NotFound(
                tr(
                    "No token of that name is in use. `memory token list` shows them.",
                    "没有叫这个名字的有效令牌，可用 `memory token list` 查看。",
                )
            )
        self._audit_log.log(PERSON, "token revoked", detail=name)


def _hashed(secret: str) -> str:
    # 192 random bits need no salt and no slow hash.
    return hashlib.sha256(secret.strip().encode("utf-8", "replace")).hexdigest()
