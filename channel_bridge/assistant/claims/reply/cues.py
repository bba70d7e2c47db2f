"""Words around a figure that say how it was worked out, and how it is meant."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from channel_bridge.assistant.claims.evidence.facts import Operation
from channel_bridge.assistant.claims.words.figures import Figure, Unit
from channel_bridge.assistant.claims.words.terms import AMOUNTS, DAY, THINGS, term


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{words})(?!\S)")


_RISE = r"aumento|alta|crescimento|acrescimo|avanco|ganho|melhora|incremento|elevacao"
_RISE += r"|salto|expansao|evolucao|disparada|subida|recuperacao"
_FALL = r"queda|reducao|recuo|baixa|diminuicao|retracao|piora|decrescimo"
_FALL += r"|tombo|declinio|contracao|desaceleracao|encolhimento"
_DID = r"iu|eu|ou|[aei]ram|[aei]ndo|[aei]mos"
_ROSE = rf"(?:sub|cresc|aument|avanc|melhor|salt|dispar|evolu|expand)(?:{_DID}|e|a)|sobe"
_FELL = rf"(?:ca|recu|diminu|reduz|encolh|pior|despenc|baix|retra|desab)(?:{_DID})|cai"
_MORE = r"a mais|acima|maior(?:es)?|superior(?:es)?|mais (?:do )?que|a frente|mais alto|melhor"
_LESS = r"a menos|abaixo|menor(?:es)?|inferior(?:es)?|menos (?:do )?que|atras|mais baixo|pior"
_EXCEEDED = r"(?:super|estour|ultrapass|exced)(?:ou|eu|a|e|[ae]ram)"
_UP = _any_of(rf"{_RISE}|{_ROSE}|📈|▲|↑|⬆")
_DOWN = _any_of(rf"{_FALL}|{_FELL}|📉|▼|↓|⬇")
_CHANGE_BEFORE = re.compile(
    rf"(?<!\S)(?:(?:{_RISE}|{_FALL}|diferenca|variacao|vantagem)(?: .*)?(?<! para)(?<! a)(?<! com)"
    rf"|(?:{_ROSE}|{_FELL})(?: em| @| mais)*|{_EXCEEDED} .* em)$"
)
_CHANGE_AFTER = re.compile(
    rf"(?:(?!@ |que |[ao] )\w+ ){{0,3}}?(?:(?P<more>{_MORE})|(?P<less>{_LESS})"
    rf"|de (?:(?P<rise>{_RISE})|(?P<fall>{_FALL})|diferenca|vantagem))(?!\S)"
)
_SHARE_AFTER = re.compile(r"d[oa]s? (?!que)")
_SHARE = _any_of(r"participacao|fatia|representam?|respondem?|concentram?")
_MEAN = re.compile(r"(?<!d[ao] )(?<!\S)medi[oa]s?(?!\S)")
_PER = re.compile(r"(?:[\w@]+ ){0,3}?(?:por|ao|cada) (\w+)")
_PERIODIC = {"diaria": DAY, "diario": DAY, "diarios": DAY, "diarias": DAY}
_PERIODIC |= {"semanal": term("semana"), "mensal": term("mes"), "mensais": term("mes")}

_TOTAL = r"total\w*|soma\w*|somou|junt[oa]s|todo|todos|todas|tudo|conjunto|acumul\w+|combinad\w+"
_TOTAL += r"|amb[oa]s|geral"
_REST = r"outr[oa]s|demais|restantes?|resto"
_ALLOWS = {
    Operation.SUM: _any_of(rf"{_TOTAL}|[dn]?[oa]s #|{_REST}|top|concentram"),
    Operation.DIFFERENCE: _any_of(
        rf"{_RISE}|{_FALL}|{_ROSE}|{_FELL}|{_MORE}|{_LESS}|{_REST}|diferenca|vari\w+|vantagem"
        r"|(?<!em )falt\w+|rest\w+|sobr\w+|ainda|super\w+|exced\w+|menos|descont\w+|tirando"
        r"|sem|fora|nao"
        r"|contra|vs|versus|ante|relacao|compar\w+|frente|pendentes?|saldo|fica\w*|dentro|a \w+r"
        r"|separam?|distancia|margem|empat\w+|adiante|deix\w+ de|perd\w+|ganh\w+"
    ),
    Operation.MEAN: _any_of(r"medi[oa]s?|ticket|por|ao dia|cada|diari[oa]s?|unitario"),
}
_ALLOWS[Operation.CHANGE] = _ALLOWS[Operation.DIFFERENCE]
_IS_TOTAL = _any_of(_TOTAL)
_IS_REST = _any_of(rf"{_REST}|mais #")
_ADDED_UP = _any_of(r"somam|somaram|somad[oa]s|totaliza(?:ra)?m|junt[oa]s|concentra(?:ra)?m")
_THOSE = _any_of(r"junt[oa]s|somad[oa]s|amb[oa]s|[dn]?(?:el|ess|est)[ea]s|[dn]?[oa]s #|listad[oa]s")
_SOMEONE = _any_of(r"[dn]?el[ea]|[dn]?es[st][ea] (?:cliente|produto|item|vendedora?|fornecedor)")
_REMAINDER = _any_of(
    r"(?<!em )falt\w+|rest\w+|sobr[ao]\w*|ficar\w+|ficam?|diferenca|nao|dentro|a \w+[aei]r"
)
_LOSS = _any_of(r"negativ\w+|prejuizo|deficit|perda|devedor|vermelho|menos|falt\w+")
_PAST = _any_of(r"eram?|tinham?|tinhamos|haviam? sido")
_HYPOTHETICAL = _any_of(r"se|caso|\w+riam?|\w+riamos|projecao|ritmo|=")

_ORDINALS = {"primeir": 1, "segund": 2, "terceir": 3, "quart": 4, "quint": 5}
_PLACE = re.compile(
    rf"(?<!\S)(?:em (?P<alone>{'|'.join(_ORDINALS)}|\d)o|(?P<nth>{'|'.join(_ORDINALS)}|\d)[oa]"
    r" (?:maior|melhor|lugar|colocad[oa]|posicao|mais))(?!\S)"
)
_TOP = _any_of(
    r"(?:maior|melhor)(?! (?:do )?que| parte)|lider\w*|campea?o?|pico|topo|principal"
    r"|(?:que|quem)(?: el[ea]| @| a gente| voce)? mais|mais (?:vendid[oa]|forte|comprou)"
)
_BOTTOM = _any_of(
    r"(?:menor|pior)(?! (?:do )?que)|(?:que|quem) menos|menos vendid[oa]|mais fraco|lanterna"
)
_SOME_ROW = _any_of(r"seguid[oa]s?|seguida|depois|ultim[oa]|primeir[oa]|maxim[oa]|minim[oa]|cada")

_DENIED = re.compile(
    r"(?<!\S)(?:nao|nem|em vez|ao inves|diferente)"
    r"(?: (?:e|sao|foi|foram|era|eram|tem|temos|ha|chega\w*|chegou|bate\w*|ating\w+|alcanc\w+"
    r"|faturamos|exatamente|bem|com|[ao]s?|d[aeo]s?|aos?))*$"
)
_REPORTED = _any_of(
    r"disse|falou|mencion\w+|cit(?:ou|ad[oa]s?)|inform(?:ou|ad[oa]s?)|imagin\w+|esperava|estim\w+"
    r"|palpite|anot\w+|achava|nao confere"
)
_WANTED_BEFORE = _any_of(
    r"meta|objetivo|alvo|limite|orcamento|atend\w+|precis\w+|cobr\w+|se|caso|para [oa]s"
    r"|para \w+r|pedido de|pediu|demanda|quer"
)
_WANTED_AFTER = re.compile(
    r"(?:\w+ ){0,3}?(?:solicitad|desejad|pedidas|necessari|d[ao] (?:meta|objetivo|orcamento)"
    r"|que (?:\w+ ){1,2}(?:precisa|pediu|quer))"
)
_AGREES = _any_of(
    r"sim|isso|cert[oa]s?|corret[oa]s?|exat\w+|razao|confirm\w+|confere|realmente|mesmo|acertou"
    r"|como|conforme|bate"
)
_OFFER = _any_of(
    r"quer|deseja|gostaria|posso|consigo|quiser|preferir|precisar|mande|envie|digite|pergunte"
    r"|exemplo|ex|tente|informe"
)
_NEGATIVE = _any_of(r"nao|sem acesso|nem")


class Direction(Enum):
    UP = auto()
    DOWN = auto()


@dataclass(frozen=True)
class Cues:
    operations: frozenset[Operation]
    """The only ones that the words right beside the figure admit. None, if they name none."""
    allowed: frozenset[Operation]
    """Those that need a word somewhere in the sentence, and have it."""
    direction: Direction | None
    is_trend: bool
    """As "subiu" is, which speaks of the later period, and "a mais" is not."""
    per: str | None
    is_total: bool
    is_rest: bool
    is_added_up: bool
    """It is what the subject adds up to: "somam", "juntos"."""
    is_of_those: bool
    """It is about the rows that the reply has listed: "juntos", "esses"."""
    refers_back: bool
    """The sentence is about someone whom it does not name: "ela", "desse cliente"."""
    is_remainder: bool
    is_hypothetical: bool
    is_past: bool
    """As "eram" and "tinha sido" are, which speak of the period of comparison."""
    rank: int | None
    """1 for the largest, and -1 for the smallest."""
    picks_a_row: bool
    is_a_loss: bool
    """It is negative, though it may have no sign."""
    is_the_senders: bool
    """It is denied, or given as the sender's own number."""


def read_cues(figure: Figure, *, lead: str, before: str, after: str, sentence: str) -> Cues:
    """`lead` is the clauses with no figure that come before this one's."""
    clause = f"{before} # {after}"
    near = before or lead
    around = f"{near} # {after}"
    compared = _CHANGE_AFTER.match(after)
    direction, is_trend = _direction(figure, compared, near, sentence)
    per = _per(near, after)
    operations: set[Operation] = set()
    if compared or figure.sign > 0 or _CHANGE_BEFORE.search(near):
        operations = {Operation.DIFFERENCE, Operation.CHANGE, Operation.RATIO}
    elif figure.unit is Unit.PERCENT and (_SHARE_AFTER.match(after) or _SHARE.search(clause)):
        operations = {Operation.SHARE}
        if "falt" in clause:
            operations.add(Operation.CHANGE)
    elif figure.unit is not Unit.PERCENT and (_MEAN.search(f"{near} {after}") or _per("", after)):
        operations = {Operation.MEAN}
    allowed = {operation for operation, words in _ALLOWS.items() if words.search(sentence)}
    if direction:
        allowed |= {Operation.DIFFERENCE, Operation.CHANGE}
    # What follows a comparison is about the other side.
    about_it = f"{lead} {before} # {'' if compared else after}"
    rank = _rank(about_it)
    is_reported = _REPORTED.search(around)
    is_endorsed = _AGREES.search(sentence) and not is_negative(sentence)
    is_wanted = _WANTED_BEFORE.search(near) or _WANTED_AFTER.match(after)
    return Cues(
        operations=frozenset(operations),
        allowed=frozenset(allowed | operations),
        direction=direction,
        is_trend=is_trend,
        per=per,
        is_total=bool(_IS_TOTAL.search(around)),
        is_rest=bool(_IS_REST.search(about_it)),
        is_added_up=bool(_ADDED_UP.search(around)),
        is_of_those=bool(_THOSE.search(sentence)),
        refers_back=bool(_SOMEONE.search(sentence)),
        is_remainder=bool(_REMAINDER.search(about_it)),
        is_hypothetical=bool(_HYPOTHETICAL.search(sentence)),
        is_past=bool(_PAST.search(before)),
        rank=rank,
        picks_a_row=rank is not None or bool(_SOME_ROW.search(about_it)),
        is_the_senders=bool(
            _DENIED.search(before) or is_wanted or (is_reported and not is_endorsed)
        ),
        is_a_loss=bool(_LOSS.search(about_it)) or direction is Direction.DOWN,
    )


def is_offer(text: str) -> bool:
    return bool(_OFFER.search(text))


def is_negative(text: str) -> bool:
    return bool(_NEGATIVE.search(text))


def _direction(
    figure: Figure, compared: re.Match[str] | None, near: str, sentence: str
) -> tuple[Direction | None, bool]:
    if compared and (compared["more"] or compared["less"]):
        return Direction.UP if compared["more"] else Direction.DOWN, False
    if compared and (compared["rise"] or compared["fall"]):
        return Direction.UP if compared["rise"] else Direction.DOWN, True
    if figure.sign:
        return Direction.UP if figure.sign > 0 else Direction.DOWN, True
    for text in (near, sentence):
        is_up = bool(_UP.search(text))
        if is_up != bool(_DOWN.search(text)):
            return Direction.UP if is_up else Direction.DOWN, True
    return None, False


def _per(near: str, after: str) -> str | None:
    # "880 diárias" are nights, and no daily rate.
    for word in [*near.partition(" por ")[0].split(), *after.partition("por ")[0].split()[1:]]:
        if word in _PERIODIC:
            return _PERIODIC[word]
    found = _PER.match(after) or re.search(r"medi[oa] (?:\w+ ){0,2}por (\w+)", near)
    return term(found[1]) if found and term(found[1]) in THINGS | AMOUNTS else None


def _rank(text: str) -> int | None:
    place = _PLACE.search(text)
    if place:
        ordinal = place["alone"] or place["nth"]
        return _ORDINALS.get(ordinal) or int(ordinal)
    if re.search(r"seguid|atras|depois|apos", text):
        return None
    if _TOP.search(text):
        return 1
    return -1 if _BOTTOM.search(text) else None
