import pytest

from channel_bridge.assistant.model.leaks import leaks_a_call
from channel_bridge.clients.mcp import RemoteTool
from shared.wire import ToolHints


def tool(name, *arguments):
    schema = {"properties": {argument: {} for argument in arguments}}
    return RemoteTool(name, name, "", schema, (), ToolHints(), is_read_only=True)


TOOLS = [tool("get_stock_summary", "branchId"), tool("soma", "numero1"), tool("campos", "tabela")]


@pytest.mark.parametrize(
    "text",
    [
        'Vou consultar. [get_stock_summary(branchId="SP01")]',
        "Vou chamar `get_stock_summary`.",
        r"Chamando get\_stock\_summary agora",
        "getStockSummary()",
        "GET-STOCK-SUMMARY",
        'Um instante: {"name": "outra", "arguments": {"a": 1}}',
        "Já vejo. {'tool': 'outra'}",
        '```json\n{"name": "outra"}\n```',
        "Aguarde. <tool_call>outra",
        "Aguarde. <function=outra>{}</function>",
        '<invoke name="outra"><parameter name="a">1</parameter></invoke>',
        "<minimax:tool_call>",
        "Certo. <|python_tag|>outra()",
        "Certo. <\uff5ctool▁calls▁begin\uff5c>",
        "Certo. [TOOL_CALLS]outra[ARGS]{}",
        "[TOOL_REQUEST] outra [END_TOOL_REQUEST]",
        "```tool_code\nprint(default_api.outra())\n```",
        "assistant to=functions.outra",
        "Action: outra\nAction Input: SP01",
        'Vou ver: consultar_estoque(filial="SP01")',
        "Consultando o estoque com branchId=SP01",
        "Vou calcular: soma(15, 7)",
        "soma (numero1=15)",
        'soma {"numero1": 15}',
        "campos tabela=SB1",
        "Um momento. [soma]",
        "<html>Entre na rede</html>",
    ],
)
def test_call_in_any_spelling_is_a_leak(text):
    assert leaks_a_call(text, TOOLS)


@pytest.mark.parametrize(
    "text",
    [
        "A soma (com impostos) dá 22.",
        "Veja os campos: B1_COD e B1_DESC, da tabela: SB1.",
        "Sei fazer soma(s) e ver campos.",
        "Use `DbSeek(xFilial(\"SB1\") + cCod)` e `D_E_L_E_T_ = ' '`.",
        "```advpl\nUser Function Saldo()\nReturn SB2->B2_QATU\n```",
        "O produto __KIT__ [novo] tem saldo < 10 | reservado > 2.",
        "Veja os [campos](https://exemplo.com/campos).",
    ],
)
def test_prose_and_code_are_none(text):
    assert not leaks_a_call(text, TOOLS)
