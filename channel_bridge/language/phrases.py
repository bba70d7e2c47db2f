"""The assistant's fixed sentences."""

from collections.abc import Sequence
from datetime import date, datetime

from shared.text.formats import (
    DAY_AND_TIME_WITHOUT_YEAR,
    format_moment,
    format_number,
    format_weekday,
)
from shared.wire import Choice, ErrorCode

NO_ACCESS = (
    "Olá! Este número não tem acesso liberado por aqui. "
    "Fale com o administrador da sua empresa, por favor."
)
FAILED = "Não consegui responder agora. Tente de novo em alguns minutos."
SLOW_DOWN = "Recebi muitas mensagens seguidas. Espere um minuto e pergunte de novo, por favor."
ATTACHMENT = "Não consigo abrir imagens nem arquivos. Pode me dizer o que você precisa?"
CANNOT_HEAR = "Ainda não consigo ouvir áudios por aqui. Pode escrever, por favor?"
AUDIO_SILENT = "Não ouvi nada no áudio. Pode gravar de novo?"
AUDIO_CORRUPT = "O áudio chegou com defeito. Pode gravar de novo?"
AUDIO_NOT_DOWNLOADED = "Não consegui baixar o áudio. Pode mandar de novo?"
AUDIO_NOT_TRANSCRIBED = "Não consegui transcrever o áudio agora. Pode escrever, por favor?"
UNREADABLE = "Não consegui abrir a sua mensagem. Pode mandar de novo?"
NOT_UNDERSTOOD = "Não entendi. Mande *ajuda* para ver o que você pode consultar."
NOT_FOUND = "Não encontrei nada."
NOTHING_ALLOWED = "Ainda não há consultas liberadas para você. Fale com o administrador."
NO_BRANCHES = "Você ainda não tem nenhuma filial liberada. Fale com o administrador."
WHICH_BRANCH = "Qual filial você quer usar?"
ONE_BRANCH = "Consulto uma filial de cada vez. Qual primeiro?"
USUAL_PERIODS = ("Hoje", "Ontem", "Este mês")
PERIOD_IMPOSSIBLE = "“{typed}” não existe no calendário, ou termina antes de começar."
PERIOD_FUTURE = "“{typed}” ainda não chegou."
PERIOD_VAGUE = "Não sei quais dias contar em “{typed}”."
PERIOD_UNANCHORED = "Não sei a partir de qual período contar “{typed}”."
WHICH_PERIOD = "De qual dia ou período? Por exemplo: _05/03_, _de 4 a 22 de março_."
OF_WHICH_BRANCH = "De qual filial?"
ONLY_NOW = "*{title}* mostra só a posição de agora, sem outras datas."
ONE_BRANCH_ONLY = "*{title}* mostra uma filial de cada vez."
UNKNOWN_WORDS = "Não entendi “{words}”."
NO_SUCH_NAME = "Também não achei {fields} com esse nome."
IT_SHOWS = "*{title}* mostra: {what}."
UNSUPPORTED_WORDS = "Não sei aplicar “{words}” a *{title}*."
ONLY_READS = "Isso eu só consulto: não altero nada."
NOT_AN_ALERT = (
    "Não criei nenhum aviso. Para receber uma consulta sem pedir, diga _todo dia às 8h me manda…_ "
    "ou _me avisa quando…_."
)
NEAREST = "O mais próximo que eu tenho: {reading}."
SEE_NEAREST = "Ver assim"
WHICH_KIND_OF_NAME = "Achei “{words}” em mais de um cadastro. De qual você fala?"
ASK_THE_REST_AGAIN = "_Responda a pergunta abaixo, e depois me peça o que faltou._"
ASK_FOR_MORE = "Mande *mais* para continuar."
NO_MORE_ROWS = "Não há mais nada para mostrar nessa consulta."
OPERATORS = {
    "in": "igual a",
    "not_in": "diferente de",
    "gt": "acima de",
    "gte": "a partir de",
    "lt": "abaixo de",
    "lte": "até",
}
ONLY_THESE = "Desculpe, isso eu não sei fazer. Posso ajudar com:"
WELCOME = "De nada! Se precisar, é só chamar."
NOT_AN_OPTION = "Não achei essa opção."
NOT_AN_ANSWER = "Não entendi. Se quiser parar, mande *cancelar*."
NOT_USABLE = "Esse valor não serve."
NOT_THE_TOTAL = "Só consigo fazer a conta a partir do valor total."
CONFIRM_AGAIN = "Para valer, leia os termos e toque em *Confirmar* ou escreva *sim*."
CANCELLED = "Certo, cancelei. Nada foi feito."
STOPPED = "Certo, parei por aqui. O que você já confirmou continua valendo."
NOTHING_TO_CANCEL = "Não há nada em andamento. O que já foi confirmado não se cancela por aqui."
NOTHING_EARLIER = "Não encontrei nenhum pedido anterior seu por aqui."
GOT_PHONE = "Recebi o seu número, obrigado. Mande *ajuda* para ver o que você pode pedir."
WAS_CUT = "_Cortei a resposta, que era longa demais._"
TERMS_TOO_LONG = (
    "Os termos são longos demais para mostrar aqui, então não posso pedir a sua confirmação. "
    "Fale com a empresa, por favor."
)
NOT_SENT = {
    "chart": "_Não consegui enviar o gráfico, então vai em texto._",
    "spreadsheet": "_Não consegui enviar a planilha, então vai em texto._",
}
NOT_MADE = {
    "chart": "_Não consegui desenhar o gráfico, então vai em texto._",
    "spreadsheet": "_Não consegui montar a planilha, então vai em texto._",
}
NOTHING_TO_SHOW = {
    "chart": "_Essa resposta não tem números para comparar em um gráfico._",
    "spreadsheet": "_Essa resposta não tem dados para pôr em uma planilha._",
}
FORMS = {"chart": "Gráfico", "spreadsheet": "Planilha"}
NO_PDF = "Não gero PDF, mas posso mandar um gráfico ou uma planilha do Excel. Qual você prefere?"
OF_WHAT = "{form} de quê? Diga o assunto e o período, ou mande *ajuda* para ver o que eu consulto."
ONE_FILE_AT_A_TIME = "_Faço gráfico ou planilha de uma consulta de cada vez. Peça uma só._"
FOR_EACH_FIGURE = "Para ver cada valor, mande *em texto* ou *planilha*."
ONLY_TEXT_HERE = "_Por aqui eu só consigo mandar texto._"
STALE_OPTION = "Essa opção não vale mais. Pergunte de novo, por favor."

_UNREACHABLE = "O sistema da empresa não está respondendo agora. Tente de novo em alguns minutos."
_NOT_CONNECTED = "Essa consulta ainda não foi ligada ao sistema da empresa."
_FOR_ERROR = {
    ErrorCode.ACCESS_DENIED: NO_ACCESS,
    ErrorCode.RATE_LIMITED: SLOW_DOWN,
    ErrorCode.NO_BRANCHES: NO_BRANCHES,
    ErrorCode.UNKNOWN_TOOL: "Essa consulta não está liberada para você.",
    ErrorCode.BRANCH_NOT_ALLOWED: "Essa filial não está liberada para você.",
    ErrorCode.INVALID_ARGUMENTS: "Não consegui usar esses dados; confira e pergunte de novo.",
    ErrorCode.INVALID_PERIOD: "Não consigo consultar esse período; tente um mais curto.",
    ErrorCode.LOCKED: "Por segurança, novas tentativas estão bloqueadas. Tente mais tarde.",
    ErrorCode.ALREADY_DONE: "Isso já foi confirmado antes, e não pode ser feito de novo.",
    ErrorCode.TOO_MANY_SUBSCRIPTIONS: (
        "Você já tem o máximo de avisos. Mande *meus avisos* e cancele um."
    ),
    ErrorCode.TOO_FREQUENT: "Esses horários são próximos demais. Escolha um intervalo maior.",
    ErrorCode.NO_WHATSAPP: (
        "Os avisos vão pelo WhatsApp, e não tenho um para você. Fale com o administrador."
    ),
    ErrorCode.FOREIGN_ID: STALE_OPTION,
    ErrorCode.USER_NOT_ALLOWED: "Falta um dado no seu cadastro. Fale com o administrador.",
    ErrorCode.SOURCE_REFUSED: "O sistema da empresa recusou esse pedido. Confira os dados.",
    ErrorCode.SOURCE_NOT_CONFIGURED: _NOT_CONNECTED,
    ErrorCode.SOURCE_UNAVAILABLE: _UNREACHABLE,
    ErrorCode.SOURCE_TIMEOUT: _UNREACHABLE,
    ErrorCode.AGENT_OFFLINE: _UNREACHABLE,
    ErrorCode.AGENT_BUSY: _UNREACHABLE,
    ErrorCode.OPERATION_UNKNOWN: _NOT_CONNECTED,
    ErrorCode.RESTRICTION_NOT_APPLIED: _NOT_CONNECTED,
    ErrorCode.DEFINITION_MISMATCH: _NOT_CONNECTED,
}


def introduction(name: str | None, company: str) -> str:
    who = f"{name}, assistente virtual" if name else "o assistente virtual"
    return f"Sou {who} de {company}. Mande *ajuda* para ver o que eu consulto."


def wrong_weekday(by_date: date, by_weekday: date) -> str:
    return (
        f"{by_date:%d/%m/%Y} é {format_weekday(by_date)}; "
        f"{format_weekday(by_weekday)} é {by_weekday:%d/%m/%Y}."
    )


def _listed(branches: Sequence[Choice]) -> str:
    return "; ".join(branch.label for branch in branches[:10])


def if_a_place(branches: Sequence[Choice]) -> str:
    return f"Se for um lugar, não está entre as suas filiais: {_listed(branches)}."


def unknown_branch(said: str, branches: Sequence[Choice]) -> str:
    yours = _listed(branches)
    return f"Não achei “{said[:40]}” entre as suas filiais: {yours}." if yours else NO_BRANCHES


def late(sent_at: datetime) -> str:
    when = format_moment(sent_at, DAY_AND_TIME_WITHOUT_YEAR)
    return (
        f"Desculpe, só agora vi o que você mandou em {when}, e não fiz nada. "
        "Se ainda precisar, mande de novo."
    )


def calls_left_out(count: int) -> str:
    left_out = "1 ficou" if count == 1 else f"{count} ficaram"
    return f"_Eram consultas demais para uma mensagem, e {left_out} de fora. Peça o resto à parte._"


def spreadsheet_cut(count: int, *, of: int | None) -> str:
    total = f", de {format_number(of)}" if of else ", e há mais"
    return (
        f"A planilha foi cortada: tem as primeiras {format_number(count)} linhas{total}. "
        "Para ver o resto, peça um período menor ou use um filtro."
    )


def audio_too_long(max_seconds: int) -> str:
    limit = f"{max_seconds // 60} min" if max_seconds % 60 == 0 else f"{max_seconds} s"
    return f"O áudio é longo demais. Mande um de até {limit}, ou escreva."


def for_error(code: ErrorCode) -> str:
    return _FOR_ERROR.get(code, FAILED)
