"""Showing a sender's reports and alerts, and pausing, resuming, cancelling or sending one."""

from collections.abc import Sequence
from typing import get_args

from channel_bridge.assistant.conversation.calls import send_call
from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.subscribing import wording
from channel_bridge.assistant.subscribing.creating import why_there_are_none, words_to_read
from channel_bridge.language.inflections import root
from channel_bridge.language.markup import literal
from channel_bridge.language.subscriptions.commands import Command, find_command
from channel_bridge.language.subscriptions.remainder import Remainder, telling
from channel_bridge.language.subscriptions.requests import find_request
from channel_bridge.language.subscriptions.times import take_times
from channel_bridge.language.words import Word, keys_of, split_words
from channel_bridge.messages import Option, Reply
from shared.subscriptions.wire import (
    CHANGE_SUBSCRIPTION,
    LIST_SUBSCRIPTIONS,
    Action,
    Listed,
    Subscription,
)
from shared.text.formats import format_moment

# Then an action and an id. Such a button works for as long as its subscription lasts.
_OPTION = "subscription:"
_SHOW = "show"
_MOST_WORDS = 20
_NEEDS_STATUS = {"pause": "active", "resume": "paused"}


class Manager:
    def __init__(self, dialog: Dialog, shown: Sequence[str] = ()) -> None:
        """`shown` are the ids that the last reply numbered, or the one that it was about."""
        self._dialog = dialog
        self._shown = shown

    async def answer_tap(self, tapped: str) -> Reply | None:
        if not tapped.startswith(_OPTION):
            return None
        name, _, id_ = tapped.removeprefix(_OPTION).partition(":")
        action = next((each for each in get_args(Action) if each == name), None)
        if LIST_SUBSCRIPTIONS not in self._dialog.tools:
            return Reply(text=why_there_are_none(self._dialog))
        own = await self._own()
        chosen = [each for each in own if each.id == id_]
        if not chosen:
            return self._list(own, preface=wording.NONE_LIKE_THAT)
        return await self._change(chosen, action) if action else self._show(chosen[0], own)

    async def answer(self, text: str) -> Reply | None:
        """`None` if `text` is not about them."""
        words = words_to_read(self._dialog, text)
        command = find_command(words[:_MOST_WORDS])
        if len(words) > _MOST_WORDS or not self._is_for_us(command, words):
            return None
        if LIST_SUBSCRIPTIONS not in self._dialog.tools:
            is_plain = command.action in ("pause", "cancel") or not command.about
            return Reply(text=why_there_are_none(self._dialog)) if is_plain else None
        own = await self._own()
        chosen = self._chosen(command, own)
        action = command.action
        if action is None:
            return self._show(chosen[0], own) if command.place and chosen else self._list(own)
        needed = _NEEDS_STATUS.get(action)
        chosen = [each for each in chosen if each.status == needed] or chosen
        if not chosen and action == "send_now" and command.about:
            return None
        if not chosen:
            return self._list(own, preface=wording.NONE_LIKE_THAT)
        # With no list in sight, a number may have moved to another since it was read.
        is_unseen = action == "cancel" and command.place and not self._shown and len(own) > 1
        if is_unseen or (len(chosen) > 1 and not command.is_for_all):
            return self._list(own, preface=wording.WHICH_ONE)
        return await self._change(chosen, action)

    async def list_all(self, *, preface: str = "") -> Reply:
        if LIST_SUBSCRIPTIONS not in self._dialog.tools:
            return Reply(text=why_there_are_none(self._dialog))
        return self._list(await self._own(), preface=preface)

    def _is_for_us(self, command: Command, words: Sequence[Word]) -> bool:
        if command.action in (None, "resume", "send_now") and find_request(words):
            return False
        if command.action is None:
            if command.place:
                return command.names_them or len(self._shown) > 1
            return command.names_them and command.is_for_all
        if command.names_them:
            return command.action != "send_now" or bool(self._shown) or not command.is_ambiguous
        # A bare "cancelar" may only mean "never mind".
        is_bare = not (command.place or command.about or command.is_for_all)
        if not self._shown or (command.action == "cancel" and is_bare):
            return False
        return not command.about or command.action != "send_now"

    def _chosen(self, command: Command, own: Sequence[Subscription]) -> list[Subscription]:
        if command.place:
            ids = self._shown if len(self._shown) > 1 else [each.id for each in own]
            return [each for each in own if each.id in ids[command.place - 1 : command.place]]
        if len(self._shown) == 1 and not (command.about or command.is_for_all):
            return [each for each in own if each.id in self._shown]
        of_the_kind = [each for each in own if command.kind in (None, each.kind)]
        return [each for each in of_the_kind if _is_about(each, command.about)]

    async def _own(self) -> tuple[Subscription, ...]:
        dialog = self._dialog
        result = await send_call(dialog.turn, dialog.tools[LIST_SUBSCRIPTIONS], {}, None)
        return Listed.model_validate(result.wire).subscriptions

    async def _change(self, chosen: Sequence[Subscription], action: Action) -> Reply:
        dialog = self._dialog
        by_outcome: dict[str, list[str]] = {}
        for each in chosen:
            change = {"subscriptionId": each.id, "action": action}
            fetched = await dialog.call(dialog.tools[CHANGE_SUBSCRIPTION], change)
            said = fetched.result.envelope.message or ""
            by_outcome.setdefault(said, []).append(f"• {literal(each.description)}")
        dialog.memory.shown_subscriptions = list(self._shown)
        paragraphs = ("\n".join([said, *lines]) for said, lines in by_outcome.items())
        return Reply(text="\n\n".join(paragraphs))

    def _list(self, own: Sequence[Subscription], *, preface: str = "") -> Reply:
        if not own:
            reply = Reply(text=f"{wording.NONE_YET} {wording.HOW_TO_ASK}")
        elif len(own) == 1:
            reply = self._show(own[0], own)
        else:
            reply = self._numbered(own)
        return reply.model_copy(update={"text": f"{preface}\n\n{reply.text}".lstrip()})

    def _numbered(self, own: Sequence[Subscription]) -> Reply:
        self._dialog.memory.shown_subscriptions = [each.id for each in own]
        numbered = list(enumerate(own, 1))
        entries = [f"*{place}.* {_describe(each)}" for place, each in numbered]
        options = tuple(
            Option(
                id=f"{_OPTION}{_SHOW}:{each.id}",
                value=f"aviso {place}",
                label=f"{place}. {each.subject}",
            )
            for place, each in numbered
        )
        text = "\n\n".join(["*Seus avisos*", *entries, wording.HOW_TO_CHOOSE])
        return Reply(text=text, options=options)

    def _show(self, subscription: Subscription, own: Sequence[Subscription]) -> Reply:
        self._dialog.memory.shown_subscriptions = [subscription.id]
        is_paused = subscription.status == "paused"
        actions: list[Action] = ["send_now", "resume" if is_paused else "pause", "cancel"]
        options = tuple(
            Option(
                id=f"{_OPTION}{action}:{subscription.id}",
                value=wording.ACTIONS[action].lower(),
                label=wording.ACTIONS[action],
            )
            for action in actions
        )
        heading = "*Seu aviso*" if len(own) == 1 else f"*Aviso {own.index(subscription) + 1}*"
        return Reply(text=f"{heading}\n{_describe(subscription)}", options=options)


def _describe(subscription: Subscription) -> str:
    lines = [literal(subscription.description)]
    if subscription.status == "paused":
        lines.append("_Pausado_")
    elif subscription.failure:
        lines.append(f"_Com falha: {subscription.failure}_")
    elif subscription.next_at:
        lines.append(f"_Próximo: {format_moment(subscription.next_at)}_")
    return "\n".join(lines)


def _is_about(subscription: Subscription, about: Sequence[Word]) -> bool:
    """Whether its description has each of the words, and any hour among them."""
    said = Remainder(about)
    minutes = take_times(said).minutes
    own_minutes = take_times(Remainder(split_words(subscription.description))).minutes
    known = {*map(root, keys_of(subscription.description)), *(str(m // 60) for m in own_minutes)}
    has_words = all(root(word.key) in known for word in telling(said.rest))
    return has_words and set(minutes) <= set(own_minutes)
