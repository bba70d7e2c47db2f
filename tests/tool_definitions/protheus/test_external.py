import asyncio
from types import SimpleNamespace

import pytest
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from tests.conftest import on_a_socket
from tool_definitions.protheus.external import allows, domains_in, secured
from tool_definitions.protheus.settings import ProtheusSettings

ARTICLE = """<html><head><title>SD1</title><script>rastrear()</script></head><body>
<nav><ul><li><a href="/">Início</a></li><li><a href="/cursos">Cursos</a></li></ul></nav>
<article><h1>Tabela SD1</h1>
<p>Os itens das notas de entrada ficam nesta tabela, e o campo D1_COD aponta para o produto. Toda
consulta precisa do filtro em D_E_L_E_T_ e da filial, ou traz linhas que já foram excluídas.</p>
<table><tr><th>Campo</th><th>Título</th></tr><tr><td>D1_COD</td><td>Código</td></tr>
<tr><td>R_E_C_N_O_</td><td>Registro</td></tr></table>
<pre><code>SELECT X3_CAMPO FROM SX3010
WHERE X3_CAMPO LIKE 'D1\\_%'</code></pre>
<p>Veja também <a href="/sf1">a tabela SF1</a>, que guarda o cabeçalho de cada uma das notas.</p>
</article><footer>Todos os direitos reservados</footer></body></html>"""


@pytest.fixture(scope="module")
async def site():
    async def serve(request):
        server.paths.append(name := request.path_params["name"])
        if name == "lenta":
            await asyncio.sleep(0.3)
        return {
            "sd1": Response(ARTICLE, media_type="text/html"),
            "antiga": Response(ARTICLE.encode("cp1252"), media_type="text/html; charset=latin1"),
            "vazia": Response("<html><body></body></html>", media_type="text/html"),
            "pdf": Response(b"%PDF", media_type="application/pdf"),
            "ir": RedirectResponse(request.query_params.get("para", "/ir")),
        }.get(name, Response(status_code=404))

    server = SimpleNamespace(routes=[Route("/{name}", serve)], paths=[])
    async with on_a_socket(server):
        yield server


@pytest.fixture(autouse=True)
def _on_this_machine(monkeypatch, site):
    monkeypatch.setenv("EXTERNO_ALCANCE", "loopback")
    site.paths.clear()


@pytest.mark.parametrize("path", ["sd1", "antiga", "ir?para=/sd1"])
async def test_the_main_content_comes_as_clean_markdown(ask, site, path):
    answer = await ask("ler_externo", url=f"{site.url}/{path}")
    for kept in ("# Tabela SD1", "| D1_COD | Código |", "R_E_C_N_O_", "em D_E_L_E_T_ e"):
        assert kept in answer
    assert "SX3010\nWHERE X3_CAMPO LIKE 'D1\\_%'\n```" in answer
    assert f"[a tabela SF1]({site.url}/sf1)" in answer
    for dropped in ("Cursos", "rastrear", "direitos"):
        assert dropped not in answer


async def test_the_host_is_checked_again_at_each_redirect(ask, site):
    other = site.url.replace("127.0.0.1", "localhost")
    refusal = "ACCESS_DENIED: The host localhost is not allowed. Allowed: 127.0.0.1."
    assert await ask("ler_externo", url=f"{other}/sd1") == refusal
    assert await ask("ler_externo", url=f"{site.url}/ir?para={other}/sd1") == refusal
    assert site.paths == ["ir"]


async def test_by_default_only_public_addresses_are_fetched(ask, site, monkeypatch):
    monkeypatch.delenv("EXTERNO_ALCANCE")
    assert "is not at a public address" in await ask("ler_externo", url=f"{site.url}/sd1")
    assert site.paths == []


@pytest.mark.parametrize(
    ("path", "setting", "start"),
    [
        ("sd1", {"EXTERNO_MAX_BYTES": "100"}, "SOURCE_FAILED: The page is over 100 bytes"),
        ("lenta", {"EXTERNO_TIMEOUT_MS": "50"}, "SOURCE_TIMEOUT: No answer in 0.05 s"),
        ("sd1", {"EXTERNO_MAX_BYTES": "muito"}, "SOURCE_NOT_CONFIGURED"),
        ("ir", {}, "SOURCE_FAILED: More than 5 redirects"),
        ("pdf", {}, "SOURCE_FAILED: Only HTML and text"),
        ("vazia", {}, "A página não tem texto legível"),
        ("nenhuma", {}, "A página não existe"),
    ],
)
async def test_what_cannot_be_read_says_why(ask, site, monkeypatch, path, setting, start):
    for name, value in setting.items():
        monkeypatch.setenv(name, value)
    assert (await ask("ler_externo", url=f"{site.url}/{path}")).startswith(start)


def test_the_list_holds_whole_domains():
    default = domains_in(ProtheusSettings.model_fields["externo_permitido"].default)
    for host in ("tdn.totvs.com", "forum.totvs.io", "www.terminaldeinformacao.com"):
        assert allows(default, host)
    for host in ("tdn.totvs.com.example", "xterminaldeinformacao.com", "com"):
        assert not allows(default, host)
    typed = '["https://A.example/x", "*.b.example"]; c.example:443'
    assert domains_in(typed) == ["a.example", "b.example", "c.example"]


@pytest.mark.parametrize("typed", ["http://a.example/x", " a.example/x", "https://a.example/x"])
def test_an_address_is_fetched_by_https(typed):
    assert secured(typed) == "https://a.example/x"
