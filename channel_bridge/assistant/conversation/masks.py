"""CPFs in a message become placeholders, which stand for them until the turn ends."""

from channel_bridge.assistant.conversation.memory import Memory
from channel_bridge.assistant.conversation.questions import CpfQuestion
from channel_bridge.language.cpfs import find_cpfs
from shared.text.cpfs import PLACEHOLDER


class Masks:
    def __init__(self, memory: Memory, *, is_with_person: bool = False) -> None:
        """With an attendant, the assistant's last question is not what is being answered."""
        self._memory = memory
        self._was_asked = isinstance(memory.pending, CpfQuestion) and not is_with_person
        self._digits: dict[str, str] = {}

    def hide(self, text: str) -> str:
        if not self._memory.takes_cpf:
            return text
        parts = []
        done = 0
        for found in find_cpfs(text, was_asked=self._was_asked):
            parts += [text[done : found.start], self._placeholder(found.digits)]
            done = found.end
        return "".join([*parts, text[done:]])

    def only_one_in(self, text: str) -> str | None:
        found = [placeholder for placeholder in self._digits if placeholder in text]
        return found[0] if len(found) == 1 else None

    def restore(self, placeholder: object) -> str | None:
        """`None` for anything that the sender did not say in this message."""
        return self._digits.get(f"[{str(placeholder).strip('[] ')}]")

    def _placeholder(self, digits: str) -> str:
        for placeholder, known in self._digits.items():
            if known == digits:
                return placeholder
        # No digit in it, which could be taken for an amount.
        placeholder = PLACEHOLDER.replace("]", "+" * len(self._digits) + "]")
        self._digits[placeholder] = digits
        return placeholder
