"""The arguments that identify a customer: a phone and a CPF."""

import re
from dataclasses import dataclass
from datetime import timedelta

from validate_docbr import CPF

from mcp_server.call_state.records import Content, Key, Records, update
from shared.identities import PHONE, WHATSAPP
from shared.text import cpfs
from shared.web.sender_tokens import Sender
from shared.wire import CallError, ErrorCode


def verified_phone(sender: Sender) -> str | None:
    phones = (id_ for id_ in sender.user_ids if sender.channel == WHATSAPP and PHONE.fullmatch(id_))
    return next((f"+{phone}" for phone in phones), None)


def tidy_cpf(typed: str, *, last_digits: int | None) -> str:
    """Only its digits; of a tenant that asks for the last ones, only those."""
    digits = re.sub(r"[^0-9]", "", typed)
    return digits[-last_digits:] if last_digits else digits


def could_be_cpf(digits: str, *, last_digits: int | None) -> bool:
    if last_digits:
        return len(digits) == last_digits
    return len(digits) == cpfs.LENGTH and CPF().validate(digits)


@dataclass(frozen=True)
class Guesses:
    """Wrong CPFs for one phone. They are counted after the answer is known and before it is told,
    so that guesses made at the same time learn no more than guesses made in turn."""

    records: Records
    key: Key
    limit: int
    lock: timedelta

    async def check(self) -> None:
        seen = await self.records.get(self.key)
        self._counted(seen.content if seen else None)

    async def count_wrong(self) -> bool:
        """True if this one set the lock."""
        counted = await update(self.records, self.key, self._counted)
        return bool(counted["count"] >= self.limit)

    def _counted(self, content: Content | None) -> tuple[Content, timedelta]:
        count = content["count"] if content else 0
        if count >= self.limit:
            seconds = int(self.lock.total_seconds())
            message = f"Locked after {count} wrong CPFs. Try again in {seconds // 60} minutes."
            raise CallError(ErrorCode.LOCKED, message, {"retryAfterSeconds": seconds})
        return {"count": count + 1}, self.lock
