"""`llm-mcp`: the model calls the sender's tools for a bounded number of rounds."""

import json
from typing import Any

from channel_bridge.assistant.chat_models import ChatModels, Message, ModelError
from channel_bridge.assistant.dialog import Dialog
from channel_bridge.messages import Reply
from channel_bridge.tool_client import RemoteTool
from shared.orchestration import ChatModel
from shared.text import clean
from shared.wire import CallError


async def answer_with_tools(
    dialog: Dialog, text: str, models: ChatModels, model: ChatModel
) -> Reply:
    messages: list[Message] = [
        {"role": "system", "content": _instructions(dialog)},
        {"role": "user", "content": text},
    ]
    functions = [_function(tool) for tool in dialog.tools.values()]
    for _ in range(model.max_tool_rounds):
        message = await models.complete(model, messages, functions)
        if not message.get("tool_calls"):
            return _final(message)
        messages.append(message)
        for call in message["tool_calls"]:
            outcome = await _run(dialog, call["function"], text)
            if isinstance(outcome, Reply):
                return outcome
            content = json.dumps(outcome, ensure_ascii=False)
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": content})
    return _final(await models.complete(model, messages, []))


async def _run(dialog: Dialog, function: dict[str, Any], text: str) -> dict[str, Any] | Reply:
    """What to tell the model, or a question that only the sender can answer."""
    if (tool := dialog.tools.get(function["name"])) is None:
        return {"code": "UNKNOWN_TOOL", "message": f"Use one of: {', '.join(dialog.tools)}."}
    try:
        given = dict(json.loads(function["arguments"] or "{}"))
    except (TypeError, ValueError):
        return {"code": "INVALID_ARGUMENTS", "message": "Send the arguments as a JSON object."}
    arguments = {k: v for k, v in given.items() if k not in tool.hints.identity_arguments}
    try:
        result = await dialog.call(tool, arguments)
    except CallError as error:
        return error.to_wire()
    if "next" not in result:
        return result
    reply = dialog.present(tool, arguments, result)
    if dialog.memory.pending:
        dialog.memory.pending.asked_of_model = text
    return reply


def _function(tool: RemoteTool) -> dict[str, Any]:
    hidden = tool.hints.identity_arguments
    properties = {k: v for k, v in tool.input_schema["properties"].items() if k not in hidden}
    parameters = {**tool.input_schema, "properties": properties}
    function = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": function}


def _instructions(dialog: Dialog) -> str:
    branches = ", ".join(branch.label for branch in dialog.branches) or "nenhuma"
    return (
        f"Você atende a equipe de {dialog.identity.tenant_name} pelo WhatsApp. Responda em "
        "português, em poucas linhas, só com números que vieram das ferramentas. "
        f"Hoje é {dialog.now:%Y-%m-%d}. Filiais do usuário: {branches}."
    )


def _final(message: Message) -> Reply:
    content = message.get("content")
    if not isinstance(content, str) or not clean(content).strip():
        raise ModelError("no_text")
    return Reply(text=clean(content).strip())
