"""The assistant's fixed sentences."""

from shared.wire import ErrorCode

NO_ACCESS = (
    "Olá! Este número não tem acesso liberado por aqui. "
    "Fale com o administrador da sua empresa, por favor."
)
FAILED = "Não consegui responder agora. Tente de novo em alguns minutos."
SLOW_DOWN = "Recebi muitas mensagens seguidas. Espere um minuto e pergunte de novo, por favor."
ONLY_TEXT = "Por aqui eu só leio mensagens de texto. Pode escrever o que você precisa?"
UNREADABLE = "Não consegui abrir a sua mensagem. Pode mandar de novo?"
NOT_UNDERSTOOD = "Não entendi. Mande *ajuda* para ver o que você pode consultar."
NOT_FOUND = "Não encontrei nada."
NOTHING_ALLOWED = "Ainda não há consultas liberadas para você. Fale com o administrador."
NO_BRANCHES = "Você ainda não tem nenhuma filial liberada. Fale com o administrador."
WHICH_BRANCH = "Qual filial você quer usar?"
NOT_AN_OPTION = "Não achei essa opção."
STALE_OPTION = "Essa opção não vale mais. Pergunte de novo, por favor."

_UNREACHABLE = "O sistema da empresa não está respondendo agora. Tente de novo em alguns minutos."
_FOR_ERROR = {
    ErrorCode.ACCESS_DENIED: NO_ACCESS,
    ErrorCode.RATE_LIMITED: SLOW_DOWN,
    ErrorCode.NO_BRANCHES: NO_BRANCHES,
    ErrorCode.UNKNOWN_TOOL: "Essa consulta não está liberada para você.",
    ErrorCode.BRANCH_NOT_ALLOWED: "Essa filial não está liberada para você.",
    ErrorCode.INVALID_ARGUMENTS: "Não consegui usar esses dados; confira e pergunte de novo.",
    ErrorCode.INVALID_PERIOD: "Não consigo consultar esse período; tente um mais curto.",
    ErrorCode.SOURCE_NOT_CONFIGURED: "Essa consulta ainda não foi ligada ao sistema da empresa.",
    ErrorCode.SOURCE_UNAVAILABLE: _UNREACHABLE,
    ErrorCode.SOURCE_TIMEOUT: _UNREACHABLE,
}


def for_error(code: ErrorCode) -> str:
    return _FOR_ERROR.get(code, FAILED)
