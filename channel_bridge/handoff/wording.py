"""How people ask for a person, and what they are told."""

import re

from shared.tenants.tenant import Handoff
from shared.text.words import fold

CALLING = (
    "Certo, chamei um atendente. Pode escrever aqui o que precisa enquanto espera. "
    "Para desistir, mande *voltar*."
)
JOINED = "Uma pessoa da equipe entrou na conversa. Para falar com o assistente, mande *voltar*."
RESUMED = "Certo, voltei. Mande *ajuda* para ver o que eu consulto."
HANDED_BACK = "O atendimento foi encerrado, e o assistente voltou. Se precisar, mande *atendente*."

_ATTENDANT = r"(?:an?tend?en?t[ei]?s?|ser humano|human[oa]s?|pessoa (?:real|de verdade))"
# These are also products, job titles and customers, so they count only with little else said.
_SOMEONE = r"(?:alguem|pessoa|gente|operadora?|suporte|responsavel|consultora?)"
_TALK = r"(?:fala|falar|conversar|contato) (?:com|c)"
_CALL = r"(?:chama|chamar|chame|transfer\w+|transfira|passa|passar|passe|quero|preciso)"
_FILLER = (
    r"(?:oi|ola|bom dia|boa tarde|boa noite|por favor|por gentileza|pfv?r?|eu|me|quero|queria|qro"
    r"|gostaria|preciso|posso|pode|poderia|tem|como|faco|de|um|uma|o|a|algum|alguma|pra|para|pro"
    r"|ai|agora|urgente|logo|so|cade|sim|ajuda|atendimento)"
)
_ALONE = re.compile(
    rf"(?:{_FILLER} )*(?:(?:{_ATTENDANT} )+|atendimento |operadora? "
    rf"|(?:{_TALK}|{_CALL}) (?:{_FILLER} )*{_SOMEONE} )(?:{_FILLER} )*"
)
_WITHIN = re.compile(rf"\b(?:{_TALK}|{_CALL}|ser atendid[oa] por) (?:{_FILLER} )*{_ATTENDANT} ")
_REFUSED = re.compile(r"\b(?:nao|sem|nem) (?:(?:quero|preciso|precisa|precisar|mais|de) )*$")
_PLAIN_NO = re.compile(r"\bnao ?[,.!]")
_GIVING_UP = {"voltar", "volta", "cancelar", "cancela", "sair", "desistir", "desisto", "menu"}
_BACK = re.compile(r"(?:quero )?voltar(?: (?:ao|pro|para o) (?:assistente|menu))?")
_MAX_WORDS = 60
_MAX_WORDS_ALONE = 12


def asks_for_attendant(text: str) -> bool:
    words = re.findall(r"\w+", _PLAIN_NO.sub("", fold(text)))[:_MAX_WORDS]
    # The patterns expect a space after every word.
    said = "".join(f"{word} " for word in words)
    if len(words) <= _MAX_WORDS_ALONE and _ALONE.fullmatch(said):
        return True
    return any(not _REFUSED.search(said[: found.start()]) for found in _WITHIN.finditer(said))


def gives_up(text: str) -> bool:
    return fold(text).strip(" .!*") in _GIVING_UP


def leaves_the_attendant(text: str) -> bool:
    """Only the word that they were given: "cancelar" may be an answer to the attendant."""
    return _BACK.fullmatch(" ".join(re.findall(r"\w+", fold(text)))) is not None


def no_attendants(handoff: Handoff) -> str:
    return f"Não há atendentes por aqui. {_elsewhere(handoff)}"


def nobody_came(handoff: Handoff) -> str:
    return f"Desculpe, nenhum atendente pôde responder agora. {_elsewhere(handoff)}"


def _elsewhere(handoff: Handoff) -> str:
    if handoff.contact:
        return f"Para falar com uma pessoa: {handoff.contact}"
    return "Para falar com uma pessoa, procure a empresa pelos canais de sempre."
