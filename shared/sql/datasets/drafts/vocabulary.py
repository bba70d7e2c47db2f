"""The words of which columns' names are made, in Portuguese and English, and ERPs' short forms."""

import re
from functools import cache

from shared.text.words import fold


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _meaning(**words: str) -> dict[str, str]:
    return {word: meaning for meaning, text in words.items() for word in text.split()}


CODE = _words("id cod codigo code cd key pk fk num numero number nro nr nu uuid")
NAME = _words("nome name nm desc descr descricao description ds razao social fantasia title titulo")
COMPANY_NAME = _words("razao social fantasia")
DESCRIPTION = _words("desc descr descricao description")
KIND = _words("tipo type status situacao flag tabela centro center conta account forma cond lista")
"""A number that has one of these in its name is a code, whatever else the name says."""
POSITION = _words(
    "seq sequencia line linha item ano year mes month dia day hora hour semana week trimestre "
    "quarter serie recno recdel versao version parcela no"
)
MONEY = _words(
    "valor vl vlr val amount amt value total subtotal faturamento receita revenue sales custo cost "
    "frete fre freight shipping desconto descon discount imposto tax icms icm ipi iss pis cofins "
    "comissao commission lucro profit margem margin bruto brut gross liquido liq net merc fee "
    "juros multa salario salary pago paid limite limit credito credit extended"
)
CENTS = _words("cents cent centavos")
PRICE = _words("preco prc price pvenda prunit punit")
FOR_EACH = _words("unitario unit medio media avg average")
RATE = _words("pct perc percent percentual taxa rate aliquota aliq ratio fator factor cambio")
QUANTITY = _words(
    "qtd qtde qt quant quantidade qty quantity unidades units itens items volumes caixas pecas "
    "peso weight kg litros horas hours count"
)
BALANCE = _words("saldo balance estoque stock hand")
DAY = _words("data dt date dat dth at on em timestamp datetime")
PERSONAL = _words(
    "cpf cnpj cgc rg email mail telefone tel fone phone celular fax senha password token secret "
    "hash endereco address logradouro cep zip postal nascimento birth cartao card"
)
FREE_TEXT = _words("obs observacao observacoes comment comments comentario notes memo historico")
UNDOING = _words(
    "cancel cancelado cancelada cancelamento cancelled canceled deleted excluido estornado void"
)

BRANCHES = (
    _words("filial fil branch bpl"),
    _words("loja store estabelecimento"),
    _words("empresa emp armazem warehouse deposito"),
)
"""The likeliest first."""
BRANCH_OR_UNIT = _words("unidade")
"""Beside a quantity, it is its unit of measure."""
MOMENTS = (
    _words("faturamento fat faturado billed billing invoice invoiced emissao emis issued"),
    _words("venda sale sold pedido ped order ordered neg mov movimento transaction payment"),
)
LATER_MOMENTS = _words(
    "vencimento venc vencto due required entrega delivery shipped ship previsao expected validade"
)
EDITS = _words("updated update modified write alterado alteracao atualizado atualizacao")

DOCUMENTS = _meaning(
    pedido="pedido ped order",
    nota="nota nf nfe invoice doc documento",
    venda="venda sale",
    cupom="cupom receipt",
    contrato="contrato contract",
)
SUBJECTS = DOCUMENTS | _meaning(
    cliente="cliente cli customer cust client buyer",
    vendedor="vendedor vend seller salesperson salesman rep representante rca usur",
    produto="produto prod product sku part",
    fornecedor="fornecedor fornec fornece forn supplier supp vendor",
    parceiro="parceiro parc",
    funcionario="funcionario employee staff",
    transportadora="transportadora transp carrier shipper",
    categoria="categoria category",
    grupo="grupo group",
    marca="marca brand",
    cidade="cidade city municipio",
    estado="estado state uf est",
    regiao="regiao region",
    pais="pais country",
    canal="canal channel",
    segmento="segmento segment",
)
PARTIES = _words("cliente vendedor fornecedor parceiro funcionario transportadora")
"""The subjects that are people or companies."""
IN_PORTUGUESE = SUBJECTS | _meaning(
    valor="vl vlr val amount amt value",
    quantidade="qtd qtde qt quant qty quantity",
    preco="prc price",
    unitario="unit",
    custo="cost",
    frete="fre freight",
    desconto="descon discount",
    imposto="tax",
    receita="revenue",
    vendas="sales",
    lucro="profit",
    comissao="commission",
    bruto="brut gross",
    liquido="liq net",
    peso="weight",
    saldo="balance",
    estoque="stock",
    tipo="type",
    loja="store",
    venda="ven",
)
ACCENTED = {
    fold(word): word
    for word in _words(
        "preço unitário comissão líquido região país funcionário médio situação descrição número "
        "código crédito salário município operação condição peças série"
    )
}
FILLERS = _words("de do da dos das of the fiscal")

KNOWN = frozenset(IN_PORTUGUESE).union(
    *(CODE, NAME, KIND, POSITION, MONEY, PRICE, FOR_EACH, RATE, QUANTITY, BALANCE, DAY, PERSONAL),
    *(CENTS, FREE_TEXT, UNDOING, EDITS, LATER_MOMENTS, *BRANCHES, *MOMENTS),
)
_NEVER_GLUED = _words("on at em no")
_GLUED_START = re.compile(r"(cod|vlr|vl|dt|qtde|qtd|qt|nome|perc)([a-z]{3,})")
_GLUED_END = re.compile(r"([a-z]{4,})(key|date|name|price|status)")
_WORD = re.compile(r"[a-z]+|[0-9]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


def words_in(name: str) -> list[str]:
    """`ValorTotal`, `VALOR TOTAL` and `valortotal` all give `valor` and `total`."""
    written = _WORD.findall(fold(_HUMP.sub(" ", name)))
    return [word for each in written for word in _unglued(each) if word not in FILLERS]


def _unglued(text: str) -> tuple[str, ...]:
    glued = _GLUED_START.fullmatch(text) or _GLUED_END.fullmatch(text)
    return _known_words(text) or (glued.groups() if glued else (text,))


@cache
def _known_words(text: str) -> tuple[str, ...]:
    """The known words that spell all of it, the longest first; none if there are no such."""
    if text in KNOWN:
        return (text,)
    for length in range(len(text) - 1, 1, -1):
        words = (text[:length], *_known_words(text[length:]))
        if words[0] in KNOWN and len(words) > 1 and _NEVER_GLUED.isdisjoint(words):
            return words
    return ()
