import json
import re
from pathlib import Path

import pytest

from edge_agent.settings import EdgeSettings
from guarita.settings import StackSettings
from shared.errors import SetupError
from shared.process.settings import load_settings
from shared.tenants.llm import resolve_mode
from shared.tenants.tenant import Tenant

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_env_file_as_windows_saves_it(tmp_path, monkeypatch, encoding):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_bytes(
        "LLM_MODEL=ação\r\nPORT=\r\nLOG_LEVEL=DEBUG\r\n".encode(encoding)
    )
    settings = load_settings(StackSettings)
    assert (settings.llm_model, settings.port, settings.log_level) == ("ação", 3000, "debug")


def test_bad_setting_is_named_without_its_value(monkeypatch):
    monkeypatch.setenv("POSTGRES_URL", "senha@banco")
    with pytest.raises(SetupError, match=r"^POSTGRES_URL: must look like") as raised:
        load_settings(StackSettings)
    assert "senha" not in str(raised.value)


def test_docs_list_every_setting_and_the_example_names_only_real_ones():
    fields = {*StackSettings.model_fields, *EdgeSettings.model_fields} - {"query_variables"}
    known = {name.upper() for name in fields}
    rows = re.findall(
        r"^\| (`[A-Z].*?) \|", (ROOT / "docs/reference/settings.md").read_text(), re.M
    )
    assert sorted(re.findall(r"`(\w+)`", " ".join(rows))) == sorted(known)
    assert set(re.findall(r"^#? ?([A-Z_]+)=", (ROOT / ".env.example").read_text(), re.M)) <= known


@pytest.mark.parametrize(
    ("own", "default", "enabled", "channel", "expected"),
    [
        ("llm-basic", "llm-mcp", True, "whatsapp", "llm-basic"),
        (None, "rule-engine", True, "whatsapp", "rule-engine"),
        (None, None, True, "whatsapp", "llm-mcp"),
        (None, None, True, "http", "rule-engine"),
        (None, None, False, "whatsapp", "rule-engine"),
    ],
)
def test_mode_precedence(own, default, enabled, channel, expected):
    tenant = Tenant.model_validate({"tenantId": "a", "name": "A", "orchestration": {"mode": own}})
    settings = StackSettings(
        orchestration_mode_default=default, llm_mcp_orchestrator_enabled=enabled
    )
    assert resolve_mode(tenant, settings, channel=channel) == expected


def test_running_stack_supplies_what_is_unset_for_its_own_database_only(tmp_path, monkeypatch):
    env = {"DATABASE_URL": "postgresql:///a", "GUARITA_SECRET_KEY": "k" * 32}
    stack = {"env": env, "mcpUrl": "http://127.0.0.1:1/mcp", "publicUrl": "https://a.example"}
    (tmp_path / "stack.json").write_text(json.dumps(stack))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GUARITA_DATA_DIR", "~")
    assert not load_settings(StackSettings).is_local
    assert load_settings(StackSettings, database_url="postgresql:///a").guarita_secret_key
    assert not load_settings(StackSettings, database_url="postgresql:///b").guarita_secret_key
