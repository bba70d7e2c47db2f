"""How people shorten everyday words when they type or talk."""

_SHORT_FORMS = {
    "agora": "agr",
    "aqui": "aq aki",
    "beleza": "blz",
    "cade": "kd",
    "comigo": "cmg",
    "como": "cm cmo",
    "estao": "tao",
    "estamos": "tamo tamos",
    "favor": "pf pfv pfvr pff plz pls porfavor fvr",
    "hoje": "hj hje oje",
    "mesmo": "msm",
    "muito": "mt mto",
    "nao": "naum nn",
    "numero": "num nro nr",
    "obrigado": "obg obgd brigado brigada",
    "ontem": "ont ontm onti onte",
    "porque": "pq",
    "pra": "p",
    "quais": "qs qais",
    "qual": "ql",
    "quando": "qnd qdo qndo qd",
    "quantas": "qnts qntas qtas",
    "quantidade": "qtd qtde qtdade qde",
    "quanto": "qnt qto qnto qt qnta qta qanto",
    "quantos": "qts qtos qntos",
    "que": "q",
    "tambem": "tb tbm tmb",
    "todas": "tds",
    "tudo": "td",
    "valeu": "vlw",
    "valor": "vlr",
    "voce": "vc ce",
    "voces": "vcs",
}
_IN_FULL = {short: word for word, forms in _SHORT_FORMS.items() for short in forms.split()}


def in_full(key: str, following: str) -> str:
    """A lone "n" is "número" before a number, and otherwise "não"."""
    if key == "n" and not following[:1].isdigit():
        return "nao"
    return _IN_FULL.get(key, key)
