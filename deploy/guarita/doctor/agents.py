"""Checks of a tenant's edge agents: their versions, their copies of files, and their tokens."""

from collections.abc import AsyncIterator, Iterator

from guarita.doctor.findings import Finding
from mcp_server.manage.fleet import Agent, Fleet
from shared.tenants.tenant import EdgeAgent, Tenant

PULL = "Have the DBA run `guarita-edge pull`."

_SUBJECT = "edge agent"


async def check_agents(fleet: Fleet, tenant: Tenant) -> AsyncIterator[Finding]:
    """That none is connected is a finding of the tools' check."""
    if not fleet.serves(tenant):
        return
    agents = await fleet.agents_of(tenant)
    for agent in agents:
        for finding in _of_agent(agent):
            yield finding
    for finding in _of_tokens(tenant.edge_agent or EdgeAgent(), agents):
        yield finding


def _of_agent(agent: Agent) -> Iterator[Finding]:
    report = agent.report
    if report is None:
        detail = "version 0.1.0, whose files cannot be compared with the server's"
        yield Finding("warning", _SUBJECT, detail, "Upgrade it.")
        return
    operations = ", ".join(report.operations) or "no operation"
    yield Finding("ok", _SUBJECT, f"version {report.version} on {report.engine}, with {operations}")
    for operation, standing in agent.standings.items():
        subject = f"{_SUBJECT}'s {operation}"
        if standing.state == "conflict":
            yield Finding("FAILED", subject, str(standing), PULL)
        elif standing.state == "missing":
            yield Finding("warning", subject, str(standing), PULL)
        elif standing.state != "same":
            yield Finding("ok", subject, str(standing))


def _of_tokens(entry: EdgeAgent, agents: list[Agent]) -> Iterator[Finding]:
    subject = f"{_SUBJECT}'s token"
    if entry.has_short_token:
        fix = "Make one with `openssl rand -hex 32`, and rotate it with `edgeAgent.previousToken`."
        yield Finding("warning", subject, "it is short enough to guess", fix)
    if not entry.previous_token:
        return
    if any(agent.has_previous_token for agent in agents):
        fix = "Put the new one in the agent's EDGE_AGENT_TOKEN, and restart it."
        yield Finding("warning", subject, "an agent still uses the previous one", fix)
    else:
        detail = "the previous one still works, and no connected agent uses it"
        yield Finding("warning", subject, detail, "Remove `edgeAgent.previousToken`.")
