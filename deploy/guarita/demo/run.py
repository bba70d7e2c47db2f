"""Running the demo: one real question through the whole path, then what to try next."""

import asyncio
import json
import shlex
import sys
import textwrap
from pathlib import Path

import click

from channel_bridge.simulator import PAGE_PATH
from guarita.demo.edge import start_agent, wait_for_agent
from guarita.demo.seed import refuse_real_data, seed, switch_off_protheus, warehouse_url
from guarita.settings import StackSettings
from guarita.stack import Stack, open_stack
from mcp_server.manage.apply.manifest import Manifest
from shared.errors import SetupError
from shared.fields import reveal
from shared.identities import WHATSAPP
from shared.process.stack_file import default_data_dir
from shared.tenants.llm import resolve_mode, resolve_model
from shared.tenants.tenant import Tenant

_QUESTION = "estoque"
_PROTHEUS_AGENT = "edge-protheus"
_INTERACTION = {
    "tenantId": "cliente-demo",
    "channel": "http",
    "userId": "usuario-demo",
    "userName": "Operador",
    "text": _QUESTION,
}
_CALL = {
    "tool": "lookup_customer_by_phone",
    "input": {"phone": "+5511999999999"},
    "context": {"correlationId": "demo-1", "channel": "whatsapp"},
}
_NO_MODEL = """\
Mode: rule-engine; no model is in use. For llm-mcp, and voice notes, start the demo with:
  OpenAI   LLM_BASE_URL=https://api.openai.com/v1 LLM_API_KEY=sk-… LLM_MODEL=<model>
  Ollama   LLM_BASE_URL=http://127.0.0.1:11434/v1 LLM_API_KEY=ollama LLM_MODEL=<model>
  LiteLLM  LLM_BASE_URL=http://127.0.0.1:4000/v1 LLM_API_KEY=sk-… LLM_MODEL=<alias> \\
           STT_MODEL=<audio alias> TTS_MODEL=<audio alias>
"""


async def run_demo(settings: StackSettings, *, check: bool) -> None:
    if not settings.is_local:
        raise SetupError("The demo's secrets are public, so it is loopback only. Unset PUBLIC_URL.")
    async with open_stack(settings, demo=True) as stack:
        await refuse_real_data(stack)
        stack.start_runtimes()
        manifest = await seed(stack)
        direct_tenant, edge_tenant = manifest.tenants
        start_agent(stack, edge_tenant)
        protheus_tenant = None if check else await _start_protheus(stack)
        await stack.wait_until_ready()
        await wait_for_agent(stack, edge_tenant)
        person = manifest.user_access[0]
        answer = await _ask(stack, f"{direct_tenant.phone_number_id}/{person.user_id}")
        click.echo(f"\n{person.name}, on WhatsApp:\n  {_QUESTION}\n")
        click.echo(f"Guarita:\n{textwrap.indent(answer, '  ')}\n")
        click.echo(_about_the_model(stack, direct_tenant, answer))
        if not check:
            if protheus_tenant:
                await wait_for_agent(stack, protheus_tenant, _PROTHEUS_AGENT)
            await stack.supervise(_next_steps(stack, manifest, protheus_tenant))


async def _start_protheus(stack: Stack) -> Tenant | None:
    """Not without its packs, and never by writing in an operator's own folder."""
    has_own_folder = stack.settings.tool_definitions_dir != stack.data_dir.demo_tools
    if has_own_folder or not {"protheus", "wms"} <= stack.catalog.packs:
        await switch_off_protheus(stack)
        return None
    from guarita.demo.protheus.seed import seed_protheus

    tenant = await seed_protheus(stack, warehouse_url(stack))
    start_agent(stack, tenant, _PROTHEUS_AGENT)
    return tenant


async def _ask(stack: Stack, chat: str) -> str:
    url = f"{stack.url}{PAGE_PATH}/api/chats/{chat}"
    try:
        async with asyncio.timeout(stack.settings.turn_timeout_seconds):
            await stack.http.post(url, json={"text": _QUESTION}, timeout=None)
            while True:
                bubbles = (await stack.http.get(url, timeout=None)).json()["bubbles"]
                if bubbles and bubbles[-1]["from_business"]:
                    payload = bubbles[-1]["payload"]
                    return str(payload["text"]["body"] if "text" in payload else payload)
                await asyncio.sleep(0.05)
    except TimeoutError:
        raise SetupError(f"No answer came back. See {stack.settings.log_file}.") from None


def _about_the_model(stack: Stack, tenant: Tenant, answer: str) -> str:
    settings = stack.settings
    mode = resolve_mode(tenant, settings, channel=WHATSAPP)
    model = resolve_model(tenant, settings)
    if model and mode != "rule-engine":
        return f"Mode: {mode}, with {model.name}. Whenever it fails, the rule engine answers.\n"
    # An apology is a reply too, but it does not show that the path works.
    if not any(map(str.isdigit, answer)):
        raise SetupError(f"The answer holds no figures. See {settings.log_file}.")
    return _NO_MODEL


def _next_steps(stack: Stack, manifest: Manifest, protheus_tenant: Tenant | None) -> str:
    direct_tenant, edge_tenant = manifest.tenants
    person = manifest.user_access[0]
    token, integrator = (reveal(credential.token) for credential in manifest.mcp_clients)
    command = shlex.quote(str(Path(sys.executable).with_name("guarita")))
    if stack.data_dir.path != default_data_dir():
        command = f"GUARITA_DATA_DIR={shlex.quote(str(stack.data_dir.path))} {command}"
    public = f"{stack.url}/public/{direct_tenant.tenant_id}/mcp"
    protheus = ""
    if protheus_tenant:
        protheus = f"""
Ask a company on TOTVS Protheus for "vendas líquidas por vendedor" (Helena, in the simulator):
  {command} chat --tenant {protheus_tenant.tenant_id}
"""
    return f"""\
Chat in the simulator:
  {stack.url}{PAGE_PATH}

Give Claude Code the same access as {person.name}:
  claude mcp add --transport http guarita {stack.mcp_url} --header "Authorization: Bearer {token}"

Or let it sign in with OAuth, as claude.teste / claude123:
  claude mcp add --transport http guarita-oauth {stack.mcp_url}

Run the tenants from the panel, as admin.teste / admin123:
  {stack.url}/admin

Give a coding agent the sample Protheus dictionary, with no sign-in:
  claude mcp add --transport http protheus {public}
  hermes mcp add protheus --url {public}

Start a loan as an integrator (or say "quero um empréstimo" as Cliente do consignado):
  curl {stack.url}/call \\
    -H "Authorization: Bearer {integrator}" -H "Content-Type: application/json" \\
    -d '{json.dumps(_CALL)}'

Ask over HTTP:
  curl -X POST {stack.url}/api/interactions \\
    -H "Authorization: Bearer {integrator}" -H "Content-Type: application/json" \\
    -d '{json.dumps(_INTERACTION)}'

Chat in another terminal, and see each tool call:
  {command} chat

Ask a tenant whose database is behind an edge agent (Elisa, in the simulator):
  {command} chat --tenant {edge_tenant.tenant_id}
{protheus}
Add tenants and people of your own:
  {command} apply FILE

The log is {stack.settings.log_file}. Ctrl-C stops everything."""
