"""How people shorten everyday words when they type or talk."""

import re

_SHORT_FORMS = {
    "agora": "agr",
    "aqui": "aq aki",
    "beleza": "blz",
    "cade": "kd",
    "comigo": "cmg",
    "como": "cm cmo",
    "estao": "tao",
    "estamos": "tamo tamos",
    "esta": "tah",
    "favor": "pf pfv pfvr pff plz pls porfavor fvr",
    "gente": "gnt gte",
    "hoje": "hj hje oje hoj hoji",
    "mesmo": "msm",
    "muita": "mta mtas",
    "muito": "mt mto mtos",
    "nao": "naum nn",
    "numero": "num nro nr",
    "obrigado": "obg obgd brigado brigada",
    "ontem": "ont ontm onti onte onten ontei",
    "porque": "pq",
    "pra": "p",
    "quais": "qs qais",
    "qual": "ql",
    "quando": "qnd qdo qndo qd",
    "quantas": "qnts qntas qtas qantas quatas",
    "quantidade": "qtd qtde qtdade qde",
    "quanto": "qnt qto qnto qt qnta qta qanto quato qunto cuanto",
    "quantos": "qts qtos qntos qantos quants quatos quantso",
    "que": "q ke",
    "quem": "qm",
    "queria": "qria",
    "quero": "qro",
    "semana": "semna seman smana",
    "tambem": "tb tbm tmb",
    "todas": "tds",
    "tudo": "td",
    "valeu": "vlw",
    "valor": "vlr",
    "voce": "vc ce",
    "voces": "vcs",
}
_DRAWN_OUT = re.compile(r"([aeiou])\1{2,}")
_IN_FULL = {short: word for word, forms in _SHORT_FORMS.items() for short in forms.split()}


def in_full(key: str, following: str) -> str:
    """A lone "n" is "número" before a number, and otherwise "não"."""
    if key == "n" and not following[:1].isdigit():
        return "nao"
    if key.isalpha() and len(key) > 3:
        key = _DRAWN_OUT.sub(lambda found: found[0][0], key)
    return _IN_FULL.get(key, key)
