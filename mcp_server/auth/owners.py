"""How a conversation or a person is named as the owner of journeys, keys and confirmations.

These names are stored, and some statements spell them too.
"""

from uuid import UUID

_CONVERSATION = "conversation:"


def conversation_owner(conversation_id: UUID | str) -> str:
    return f"{_CONVERSATION}{conversation_id}"


def person_owner(person_id: UUID) -> str:
    return f"person:{person_id}"


def is_conversation(owner: str) -> bool:
    return owner.startswith(_CONVERSATION)
