"""Making the call that fills a chart or a spreadsheet, which may be another tool's."""

from collections.abc import Mapping
from typing import Any

from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.conversation.memory import FormRequest
from channel_bridge.assistant.rules.reader import Reader
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.messages import Reply
from shared.wire import BRANCH_ARGUMENT, PERIOD_ARGUMENTS, CallError, DatasetHints, ErrorCode


async def show_as_requested(
    dialog: Dialog, request: FormRequest, tool: RemoteTool, arguments: Mapping[str, Any]
) -> Reply:
    """A tool that has only totals gives way to a dataset that the same words ask for."""
    if tool.hints.only_totals and request.form != "text":
        reply = await _show_a_dataset(dialog, request, tool, arguments)
        if reply:
            return reply
    return await _show(dialog, request, tool, arguments)


async def _show(
    dialog: Dialog, request: FormRequest, tool: RemoteTool, arguments: Mapping[str, Any]
) -> Reply:
    sent = dict(arguments)
    if tool.hints.dataset and request.form == "spreadsheet" and not request.names_a_top:
        # It was the length of a message, and no part of the question.
        sent.pop("limit", None)
    return await dialog.show(request.form, tool, sent)


async def _show_a_dataset(
    dialog: Dialog, request: FormRequest, tool: RemoteTool, arguments: Mapping[str, Any]
) -> Reply | None:
    if not set(arguments) <= {*PERIOD_ARGUMENTS, BRANCH_ARGUMENT}:
        return None
    reader = Reader(dialog.tools, dialog.branches, dialog.vocabulary, dialog.now.date())
    for reading in reader.read(reader.words(request.about or tool.title), None).readings:
        schema = reading.tool.input_schema.get("properties", {})
        is_faithful = not (reading.doubts or reading.is_guess) and set(arguments) <= set(schema)
        dataset = reading.tool.hints.dataset
        if not (dataset and is_faithful):
            continue
        own = dict(reading.arguments)
        if request.form == "chart" and _adds_up_all_time(dataset, own | dict(arguments)):
            continue
        if not set(arguments).isdisjoint(PERIOD_ARGUMENTS):
            own = {name: value for name, value in own.items() if name not in PERIOD_ARGUMENTS}
        try:
            return await _show(dialog, request, reading.tool, own | dict(arguments))
        except CallError as error:
            if error.code is not ErrorCode.SOURCE_NOT_CONFIGURED:
                raise
    return None


def _adds_up_all_time(dataset: DatasetHints, arguments: Mapping[str, Any]) -> bool:
    """Every task that there ever was says less than the tool's own figures for today's."""
    is_narrowed = any(arguments.get(name) for name in (*PERIOD_ARGUMENTS, "segments"))
    has_balances = any(measure.balance for measure in dataset.measures)
    return dataset.default_period == "all" and not (is_narrowed or has_balances)
