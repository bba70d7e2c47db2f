"""Why a source cannot be reached, in words that a tenant's own operator may read too."""

from shared.sql.connection_faults import ConnectionFault, unreached
from shared.wire import CallError

_WORDS = {
    ConnectionFault.LOGIN_REFUSED: "O banco recusou o usuário ou a senha.",
    ConnectionFault.NO_SUCH_DATABASE: "O servidor respondeu, mas não tem um banco com esse nome.",
    ConnectionFault.HOST_NOT_FOUND: "O nome do servidor não foi encontrado.",
    ConnectionFault.TLS: "A conexão segura (TLS) falhou. Confira o certificado e as opções de TLS.",
    ConnectionFault.CONNECTION_REFUSED: "Nada atende nessa porta do servidor.",
    ConnectionFault.NO_ANSWER: "O servidor não responde. Confira o endereço e o firewall.",
}


def why_unreached(error: CallError) -> str:
    fault = unreached(error)
    return _WORDS[fault] if fault else ""
