"""Chat completions at any OpenAI-compatible endpoint, whatever its vendor's quirks."""

import json
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from channel_bridge.clients.openai_sdk import OpenAIClients, without_secrets
from shared.tenants.llm import ChatModel
from shared.text.words import clean

Message = dict[str, Any]

# More than this is a model stuck in a loop.
_MAX_CALLS = 128
_TAG = "(?:think|thinking|thought)"
# Thinking may lack its opening tag, which the chat template wrote, or be cut before its close.
_THINKING = re.compile(
    rf"<{_TAG}>.*?(?:</{_TAG}>|\Z)|\A(?:(?!<{_TAG}>).)*?</{_TAG}>", re.DOTALL | re.I
)
# Vendors' reasons for stopping before the model had finished.
_CUT_OFF = re.compile(r"length|token|limit|filter|safety|error|incomplete|truncat|abort", re.I)
_ASKS_FOR_NO_REASONING = re.compile(r"reasoning_effort\W+(?:(?:to|is|must be)\W+)?none")
_FINISH_REASONS = ("finish_reason", "native_finish_reason")


class ModelError(Exception):
    """The model is down, slow or answered nonsense."""

    def __init__(self, reason: str, words: str = "") -> None:
        super().__init__(reason)
        self.words = words
        """The vendor's own, for the operator."""


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any] | None
    """`None` if the model's were not a JSON object."""


@dataclass(frozen=True)
class Completion:
    message: Message
    """To send back in later requests. Vendors' own fields are kept, since some require them."""
    text: str
    calls: list[ToolCall]
    is_cut_off: bool
    input_tokens: int | None
    cached_tokens: int | None
    """Those of the input that the provider had kept from an earlier request."""
    output_tokens: int | None


class ChatModels:
    def __init__(self, clients: OpenAIClients) -> None:
        self._clients = clients
        self._without_reasoning: set[tuple[str, str]] = set()
        """The addresses and names of the models that take tools only with no reasoning."""

    async def prepare(self, model: ChatModel) -> None:
        """Load the SDK, so that the first turn's deadline is not spent on it."""
        await self._clients.at(model.endpoint)

    async def complete(
        self, model: ChatModel, messages: Sequence[Message], tools: Sequence[Any]
    ) -> Completion:
        key = (model.endpoint.base_url, model.name)
        if not (tools and key in self._without_reasoning):
            try:
                return await self._request(model, messages, tools)
            except ModelError as error:
                if not (tools and _ASKS_FOR_NO_REASONING.search(error.words)):
                    raise
        extra_body = {**model.extra_body, "reasoning_effort": "none"}
        completion = await self._request(replace(model, extra_body=extra_body), messages, tools)
        self._without_reasoning.add(key)
        return completion

    async def _request(
        self, model: ChatModel, messages: Sequence[Message], tools: Sequence[Any]
    ) -> Completion:
        client = await self._clients.at(model.endpoint)
        import openai

        # Without tools, servers refuse the parameters that are about them.
        about_tools = () if tools else ("tool_choice", "parallel_tool_calls")
        extra = {k: v for k, v in model.extra_body.items() if k not in about_tools}
        # As arguments, the SDK would walk every message and schema, and change none.
        body = {"messages": messages, "tools": tools or openai.omit, **extra}
        try:
            # Raw, because the SDK neither checks a response nor survives every shape of one.
            response = await client.chat.completions.with_raw_response.create(
                model=model.name, messages=(), extra_body=body
            )
            return _read(response.http_response.json(), messages)
        except openai.APIStatusError as error:
            words = without_secrets(error.body, model.endpoint)
            raise ModelError(f"http_{error.status_code}", words) from error
        except (openai.OpenAIError, ValueError, RecursionError) as error:
            raise ModelError(type(error).__name__) from error


def _read(body: Any, earlier: Sequence[Message]) -> Completion:
    match _cleaned(body):
        case {"choices": [{"message": dict(raw)} as choice, *_]} as whole:
            usage = whole["usage"] if isinstance(whole.get("usage"), dict) else {}
        case _:
            raise ModelError("no_message")
    text = _THINKING.sub("", _text_of(raw.get("content"))).strip()
    if not any(map(str.isalnum, text)):
        text = ""
    message = {
        key: value for key, value in raw.items() if value is not None and key != "tool_calls"
    }
    message |= {"role": "assistant", "content": text}

    taken = {call["id"] for old in earlier for call in old.get("tool_calls", ())}
    items = raw["tool_calls"] if isinstance(raw.get("tool_calls"), list) else []
    if len(items) > _MAX_CALLS:
        raise ModelError("too_many_calls")
    calls = []
    for item in items:
        call = _read_call(item, taken)
        if call is None:
            continue
        taken.add(call.id)
        calls.append(call)
        # Broken JSON is not sent back: some servers fail on it in the history.
        function = {"name": call.name, "arguments": json.dumps(call.arguments or {})}
        replayed = {**item, "id": call.id, "type": "function", "function": function}
        message.setdefault("tool_calls", []).append(replayed)
    if calls and not text:
        message["content"] = None
    return Completion(
        message=message,
        text=text,
        calls=calls,
        is_cut_off=any(_CUT_OFF.search(str(choice.get(key))) for key in _FINISH_REASONS),
        input_tokens=_count(usage.get("prompt_tokens")),
        cached_tokens=_cached_tokens(usage),
        output_tokens=_count(usage.get("completion_tokens")),
    )


def _cached_tokens(usage: dict[str, Any]) -> int | None:
    match usage:
        case {"prompt_tokens_details": {"cached_tokens": count}}:
            return _count(count)
        case _:
            # DeepSeek's name for it.
            return _count(usage.get("prompt_cache_hit_tokens"))


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 2**53 else None


def _read_call(item: Any, taken: set[str]) -> ToolCall | None:
    match item:
        case {"function": {"name": str(name)} as function} if name:
            call_id = item.get("id")
        case _:
            return None
    if not (call_id and isinstance(call_id, str)) or call_id in taken:
        # Mistral's templates want exactly nine letters or digits.
        call_id = secrets.token_hex(5)[:9]
    return ToolCall(call_id, name, _read_arguments(function.get("arguments") or {}))


def _read_arguments(arguments: Any) -> dict[str, Any] | None:
    try:
        if isinstance(arguments, str):
            arguments = json.loads(arguments.strip() or "{}")
        # Python reads NaN, which JSON cannot carry on to the server.
        json.dumps(arguments, allow_nan=False)
    except ValueError:
        return None
    return _cleaned(arguments) if isinstance(arguments, dict) else None


def _text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        return ""
    texts = []
    for part in content:
        match part:
            case str(text):
                texts.append(text)
            case {"text": str(text)} if part.get("type", "text") == "text":
                texts.append(text)
    return "".join(texts)


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {clean(key): _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return clean(value) if isinstance(value, str) else value
