import shutil
from dataclasses import dataclass

import pytest

from tests.support.world import in_own_task
from tool_definitions.protheus.index.build import Inputs, build_index
from tool_definitions.protheus.index.files import SAMPLE, index_path
from tool_definitions.protheus.settings import ProtheusSettings


@dataclass
class Agent:
    """An MCP client, as someone of a tenant with the pack."""

    company: object
    token: str
    client: object = None

    async def __call__(self, tool, **arguments):
        """The Markdown, or `CODE: message`."""
        if self.client:
            result = await self.client.call_tool(tool, arguments)
        else:
            async with self.company.world.mcp(self.token) as client:
                result = await client.call_tool(tool, arguments)
        if result.is_error:
            return "{code}: {message}".format(**result.structured_content)
        assert result.structured_content is None
        [content] = result.content
        return content.text

    @property
    def index_file(self):
        return index_path(self.company.world.settings.guarita_data_dir, self.company.id)

    def index(self, folder):
        """Returns what the build reported."""
        lines = []
        build_index(Inputs(folder, folder / "wiki", self.company.id), self.index_file, lines.append)
        return lines


@pytest.fixture(autouse=True)
def _no_pack_settings_from_outside(monkeypatch):
    for name in ProtheusSettings.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)
    # Nothing listens there, and no test can reach GitHub or a real site by mistake.
    monkeypatch.setenv("GITHUB_API_URL", "http://127.0.0.1:1")
    monkeypatch.setenv("EXTERNO_PERMITIDO", "127.0.0.1")


@pytest.fixture(scope="module")
def new_agent(world):
    async def new(scopes=("protheus",), **fields):
        company = await world.company(packs=["protheus"], wms=None, **fields)
        return Agent(company, await company.person_token(scopes=scopes))

    return new


@pytest.fixture(scope="module")
async def ask(world, new_agent):
    """On the sample."""
    agent = await new_agent(sources={"protheus": {"type": "mock"}})
    async with in_own_task(world.mcp(agent.token)) as agent.client:
        yield agent


@pytest.fixture
async def agent(new_agent):
    """With no index yet."""
    return await new_agent()


@pytest.fixture
def database(world):
    """The variables with which a command finds the world's tenants."""
    key = world.settings.require("guarita_secret_key")
    return {"DATABASE_URL": world.database_url, "GUARITA_SECRET_KEY": key}


@pytest.fixture
def exports(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "exports")
