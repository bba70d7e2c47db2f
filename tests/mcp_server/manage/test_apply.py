import json
from pathlib import Path

import pytest

from mcp_server.manage.apply.manifest import read_manifest
from shared.documents import DocumentError
from tests.support.commands import guarita
from tests.support.stores import dump

FILE = """\
tenants:
  - tenantId: acme
    name: Aço & Cia
    phoneNumberId: 123456789012345
    accessToken: token-da-meta
    appSecret: 0012345
    wms: {type: postgres, url: "postgresql://leitor:senha-do-banco@127.0.0.1:1/wms"}
userAccess:
  - tenantId: acme
    channel: whatsapp
    userId: 5511999990001
    name: João
    identities: [{channel: mcp, userId: joao}]
    scopes: [stock_summary]
    branchIds: [0101, {code: 1.10, description: São Paulo}, NO, 12, 1_000]
mcpClients:
  - id: joao-claude
    token: token-do-joao-0123456789
    actsAs: {tenantId: acme, channel: mcp, userId: joao}
"""


@pytest.fixture
async def empty(new_world):
    return await new_world(worker=False)


@pytest.fixture
def write(tmp_path):
    def write(content, name="file.yaml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


async def test_command_prints_what_changed_and_is_idempotent(stores, write):
    env = await stores.new_variables()
    created = (
        "created tenant acme\n"
        "created person acme/whatsapp/5511999990001\n"
        "created credential joao-claude\n"
    )
    assert (await guarita("apply", write(FILE), "--dry-run", env=env)).stdout.startswith(created)
    assert (await guarita("apply", write(FILE), env=env)).stdout == created
    assert (await guarita("apply", write(FILE), env=env)).stdout == "Nothing changed.\n"


async def test_command_without_a_stack_says_what_to_do(write):
    result = await guarita("apply", write(FILE))
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert "DATABASE_URL is not set" in line
    assert "guarita up" in line


async def test_update_names_fields_and_never_values(empty, write):
    await empty.apply_file(write(FILE))
    changed = FILE.replace("token-da-meta", "novo").replace("    appSecret: 0012345\n", "")
    report = await empty.apply_file(write(changed.replace("[stock_summary]", "[orders_flow]")))
    assert report.changes == [
        "updated tenant acme: accessToken, appSecret (removed)",
        "updated person acme/whatsapp/5511999990001: scopes",
    ]


async def test_what_a_file_leaves_out_is_kept(empty, write):
    await empty.apply_file(write(FILE))
    acts_as = {"tenantId": "acme", "channel": "mcp", "userId": "joao"}
    await empty.apply({"mcpClients": [{"id": "joao-claude", "name": "Claude", "actsAs": acts_as}]})
    assert (await empty.call("token-do-joao-0123456789", "whoami"))["name"] == "João"


async def test_changing_a_phone_keeps_the_person_and_frees_the_old_number(empty, write):
    await empty.apply_file(write(FILE))
    report = await empty.apply_file(write(FILE.replace("5511999990001", "5511999990002")))
    assert report.changes == ["updated person acme/whatsapp/5511999990002: identities"]
    rows = await empty.rows("SELECT user_id FROM user_identities ORDER BY 1")
    assert [row["user_id"] for row in rows] == ["5511999990002", "joao"]


async def test_secrets_are_not_stored_in_the_clear(empty, write):
    await empty.apply_file(write(FILE))
    stored = await dump(empty.database_url)
    assert "Aço & Cia" in stored
    for secret in ("token-da-meta", "0012345", "senha-do-banco", "token-do-joao"):
        assert secret not in stored
    assert (await empty.store.tenants.get("acme")).app_secret.get_secret_value() == "0012345"


async def test_bare_list_of_tenants_applies_with_a_warning(empty):
    report = await empty.apply_file(Path(__file__).with_name("tenant_list.json"))
    assert report.changes == ["created tenant cliente-demo"]
    assert ["has no app secret" in warning for warning in report.warnings] == [True]
    tenant = await empty.store.tenants.get("cliente-demo")
    assert (tenant.wms.type, tenant.wms.oracle_user, tenant.llm.audio.style) == ("mock", None, 0)
    assert "elevenlabs-api-key" not in await dump(empty.database_url)


def test_unquoted_ids_stay_as_typed(write):
    manifest = read_manifest(write(FILE))
    codes = [branch.code for branch in manifest.user_access[0].branch_ids]
    assert codes == ["0101", "1.10", "NO", "12", "1_000"]
    assert manifest.tenants[0].phone_number_id == "123456789012345"


@pytest.mark.parametrize(
    "saved",
    [
        FILE.encode("utf-8-sig"),
        FILE.replace("\n", "\r\n").encode(),
        FILE.replace("\n", "\r\n").encode("utf-16"),
        FILE.encode("cp1252"),
        FILE.replace("5511999990001", '"+55 (11) 99999-0001"').encode(),
        FILE.replace("5511999990001", "+5511999990001").encode(),
        FILE.replace("    name: João", "    email:\n    name: ' João '").encode(),
    ],
    ids=["bom", "crlf", "utf-16", "cp1252", "punctuated phone", "plus", "blanks"],
)
def test_file_as_people_save_it_reads_the_same(write, saved):
    assert read_manifest(write(saved, "saved.yaml")) == read_manifest(write(FILE))


def test_json_may_have_a_bom_tabs_and_numbers(write):
    text = json.dumps([{"tenantId": "a", "name": "Aço 😀", "phoneNumberId": 123}], indent="\t")
    [tenant] = read_manifest(write(text.encode("utf-8-sig"), "file.json")).tenants
    assert (tenant.name, tenant.phone_number_id) == ("Aço 😀", "123")


def test_variables_are_expanded_as_text(write, monkeypatch):
    monkeypatch.setenv("NOME", "a: [b] #c ${OUTRA}")
    [tenant] = read_manifest(write("- tenantId: a\n  name: ${NOME} $${NOME}")).tenants
    assert tenant.name == "a: [b] #c ${OUTRA} ${NOME}"


SECOND_TENANT = "  - {tenantId: beta, name: B, phoneNumberId: 123456789012345}\nuserAccess:"
SECOND_PERSON = "  - {tenantId: acme, channel: whatsapp, userId: 551199990001}\nmcpClients:"
ACTS_AS = "    actsAs: {tenantId: acme, channel: mcp, userId: joao}"


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (
            "accessToken",
            "acessToken",
            "tenants[0].acessToken: unknown key. Did you mean 'accessToken'?",
        ),
        (
            "{type: postgres",
            "{tipe: postgres",
            "tenants[0].wms.tipe: unknown key. Did you mean 'type'?",
        ),
        ("userAccess", "user_access", "user_access: unknown key. Did you mean 'userAccess'?"),
        (
            "token-da-meta",
            "${SEM_VALOR}",
            "tenants[0].accessToken: the variable SEM_VALOR is not set",
        ),
        ("token-da-meta", "senha-do-banco é", "tenants[0].accessToken: travels in an HTTP header"),
        ("postgresql://leitor", "leitor", "tenants[0].wms.url: must look like postgresql://"),
        ("appSecret: 0012345", "timezone: Brasil/Rio", "tenants[0].timezone: unknown time zone"),
        ("123456789012345", "1.23457E+14", "tenants[0].phoneNumberId:"),
        ("5511999990001", "5.512e+12", "userAccess[0].userId: must be a whole phone number"),
        ("name: João", "name: João\n    name: Jo", "line 13: the key 'name' is written twice"),
        ("name: João", 'name: "Jo\\0ão"', "userAccess[0].name: holds a NUL"),
        ('/wms"}', "/wms}", "file.yaml: line "),
        ("0012345", "!senha-do-banco", "line 6: a value that starts with !, * or & needs quotes"),
        ("0012345", "$ACME_SECRET", "tenants[0].appSecret: write a variable as ${NAME}"),
        ("0012345", "${SECRET:-x}", "tenants[0].appSecret: write a variable as ${NAME}"),
        ("[stock_summary]", "stock_summary", "userAccess[0].scopes: expected a list"),
        ("5511999990001", "011999990001", "userAccess[0].userId: must be a whole phone number"),
        ("NO, 12", "12, 12", "userAccess[0].branchIds: the branch '12' is listed twice"),
        ("acme\n    channel", "acne\n    channel", "unknown tenant 'acne'. Did you mean 'acme'?"),
        ("userAccess:", SECOND_TENANT, "tenants[1].phoneNumberId: belongs to 'acme' too"),
        (
            "mcpClients:",
            SECOND_PERSON,
            "userAccess[1]: whatsapp/551199990001 is in userAccess[0] too",
        ),
        (ACTS_AS, "", 'write ["*"] if every tenant is meant'),
        (ACTS_AS, "    allowedTenantIds: []", 'write ["*"] if every tenant is meant'),
        (ACTS_AS, ACTS_AS + "\n    scopes: ['*']", "remove allowedTenantIds and scopes"),
        (ACTS_AS, ACTS_AS.replace("joao", "ana"), "mcpClients[0].actsAs: no person"),
        (
            "    token: token-do-joao-0123456789\n",
            "",
            "mcpClients[0].token: a new credential needs one",
        ),
    ],
)
async def test_bad_file_names_the_field_and_changes_nothing(world, write, old, new, complaint):
    with pytest.raises(DocumentError, match=r"file\.yaml: ") as raised:
        await world.apply_file(write(FILE.replace(old, new)))
    assert complaint in str(raised.value)
    assert "senha-do-banco" not in str(raised.value)
    assert await world.rows("SELECT name FROM tenants WHERE tenant_id = 'acme'") == []


async def test_likely_mistakes_are_warned_of(empty, write):
    text = FILE.replace("stock_summary", "stock_sumary").replace("5511999990001", "11999990001")
    warnings = "\n".join((await empty.apply_file(write(text))).warnings)
    assert "unknown scope 'stock_sumary'. Did you mean 'stock_summary'?" in warnings
    assert "put 55 before it" in warnings
    person = {"tenantId": "acme", "channel": "whatsap", "userId": "x", "scopes": ["*"]}
    warnings = "\n".join((await empty.apply({"userAccess": [person]})).warnings)
    assert "Did you mean 'whatsapp'?" in warnings
    assert "has no branchIds" in warnings
