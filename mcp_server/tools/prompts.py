"""The instructions, prompts and resources that come with one caller's tools."""

from collections.abc import Iterable, Mapping

import mcp_types
from mcp import MCPError

from mcp_server.tools.packs import Pack, Prompt, Resource
from mcp_server.tools.tool import Tool
from shared.text.templates import fill

_INSTRUCTIONS = (
    "Sistemas da empresa, com as permissões de quem está conectado; whoami diz quais são. "
    "Se um resultado traz `next`, faça ao usuário a pergunta que houver nele e chame a ferramenta "
    "indicada. Cite só números que vieram de um resultado; nulo é desconhecido, não zero."
)
_MARKDOWN = "text/markdown"


class Offerings:
    def __init__(self, packs: Mapping[str, Pack], tools: Iterable[Tool]) -> None:
        self._tools = {tool.definition.name: tool.pack for tool in tools}
        self._packs = [packs[name] for name in dict.fromkeys(self._tools.values())]
        self._prompts: dict[str, Prompt] = {}
        self._resources: dict[str, Resource] = {}
        for pack in self._packs:
            for prompt in pack.prompts:
                if prompt.is_for(self._tools):
                    self._prompts[prompt.name] = prompt
            for resource in pack.resources:
                if resource.is_for(self._tools):
                    self._resources[f"guarita://{pack.name}/{resource.name}"] = resource

    def instructions(self) -> str:
        return "\n".join([_INSTRUCTIONS, *(p.instructions for p in self._packs if p.instructions)])

    def list_prompts(self) -> mcp_types.ListPromptsResult:
        prompts = [
            mcp_types.Prompt(
                name=prompt.name,
                title=prompt.title,
                description=prompt.description,
                arguments=[
                    mcp_types.PromptArgument(
                        name=each.name, description=each.description, required=each.default is None
                    )
                    for each in prompt.arguments
                ],
            )
            for prompt in self._prompts.values()
        ]
        return mcp_types.ListPromptsResult(prompts=prompts)

    def get_prompt(self, name: str, given: Mapping[str, str]) -> mcp_types.GetPromptResult:
        prompt = self._prompts.get(name)
        if prompt is None:
            raise _unknown("prompt", name, self._prompts)
        values = {each.name: given.get(each.name) or each.default for each in prompt.arguments}
        unknown = given.keys() - values.keys()
        if unknown:
            raise _unknown("argument", min(unknown), values)
        missing = [argument for argument, value in values.items() if value is None]
        if missing:
            raise MCPError(mcp_types.INVALID_PARAMS, f"The prompt needs {missing[0]!r}.")
        tools = ", ".join(tool for tool in prompt.tools if tool in self._tools)
        text = mcp_types.TextContent(text=fill(prompt.text, {**values, "tools": tools}))
        return mcp_types.GetPromptResult(
            description=prompt.description,
            messages=[mcp_types.PromptMessage(role="user", content=text)],
        )

    def list_resources(self) -> mcp_types.ListResourcesResult:
        resources = [
            mcp_types.Resource(
                uri=uri,
                name=resource.name,
                title=resource.title,
                description=resource.description,
                mime_type=_MARKDOWN,
            )
            for uri, resource in self._resources.items()
        ]
        return mcp_types.ListResourcesResult(resources=resources)

    def read_resource(self, uri: str) -> mcp_types.ReadResourceResult:
        resource = self._resources.get(uri)
        if resource is None:
            raise _unknown("resource", uri, self._resources, data={"uri": uri})
        contents = mcp_types.TextResourceContents(uri=uri, mime_type=_MARKDOWN, text=resource.text)
        return mcp_types.ReadResourceResult(contents=[contents])


def _unknown(kind: str, name: str, known: Iterable[str], data: object = None) -> MCPError:
    message = f"Unknown {kind} {name[:128]!r}. This caller has: {', '.join(known) or 'none'}."
    return MCPError(mcp_types.INVALID_PARAMS, message, data)
