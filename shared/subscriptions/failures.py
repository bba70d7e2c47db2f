"""Why a run gave no figure: a call's error code, or one of these."""

from shared.wire import ErrorCode

FIELD_MISSING = "field_missing"
NOT_FOUND = "not_found"
NEEDS_INPUT = "needs_input"

_LOST_ACCESS = "essa consulta não está mais liberada"
_LASTING: dict[str, str] = {
    ErrorCode.ACCESS_DENIED: "o acesso foi encerrado",
    ErrorCode.NO_WHATSAPP: "o cadastro não tem mais WhatsApp",
    ErrorCode.UNKNOWN_TOOL: _LOST_ACCESS,
    ErrorCode.RESTRICTION_NOT_APPLIED: _LOST_ACCESS,
    ErrorCode.BRANCH_NOT_ALLOWED: "essa filial não está mais liberada",
    ErrorCode.NO_BRANCHES: "nenhuma filial está liberada",
    ErrorCode.INVALID_ARGUMENTS: "parte dessa consulta mudou ou não está mais liberada",
    ErrorCode.INVALID_PERIOD: "o período passou do limite",
    FIELD_MISSING: "a consulta não traz mais o valor acompanhado",
    NEEDS_INPUT: "a consulta passou a precisar de mais um dado",
}
_PASSING: dict[str, str] = {
    NOT_FOUND: "a consulta não encontra mais o que é acompanhado",
    ErrorCode.SOURCE_NOT_CONFIGURED: "o sistema da empresa não está conectado",
    ErrorCode.DEFINITION_MISMATCH: "a consulta está desatualizada no sistema da empresa",
    ErrorCode.SOURCE_FAILED: "a consulta falha no sistema da empresa",
    ErrorCode.SOURCE_REFUSED: "o sistema da empresa recusa a consulta",
    ErrorCode.INTERNAL: "houve um erro interno",
}


def is_lasting(failure: str) -> bool:
    """Trying again soon would not help."""
    return failure in _LASTING


def explain_failure(failure: str) -> str:
    """A clause, for the owner and for an operator."""
    return _LASTING.get(failure) or _PASSING.get(failure, "o sistema da empresa não responde")
