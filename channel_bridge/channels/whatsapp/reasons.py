"""Why a message did not go out, for the operator who reads the pages."""

_REASONS = {
    "O token da Meta venceu ou foi revogado. Troque-o na empresa.": "0 190",
    "A empresa está sem token da Meta.": "no_access_token",
    "O token não tem permissão para este número.": "3 10 33 200 131005",
    "A Meta bloqueou ou limitou a conta.": "368 130497 131031 131048 131064",
    "A conta da Meta tem um problema de pagamento.": "131042",
    "A Meta pediu para ir mais devagar.": "4 80007 130429 131056",
    "A Meta está instável.": "1 2 131000 131016 131057 133004",
    "A pessoa não escreve há mais de 24 horas.": "131047",
    "Este número não recebe mensagens no WhatsApp.": "131026",
    "O número não está na lista de teste do app da Meta.": "131030",
    "A Meta recusou o conteúdo.": "100 131008 131009 131051 131053",
    "A Meta não confirmou o envio: a mensagem pode ter chegado.": "unconfirmed",
    "Veio de um backup: a pessoa pode já ter recebido a resposta.": "restored",
    "A mensagem chegou tarde demais para ser respondida como nova.": "late",
    "A pessoa mandou mensagens demais em um minuto.": "throttled",
    "O processamento foi interrompido em todas as tentativas.": "interrupted",
    "O conteúdo guardado está danificado.": "unreadable",
    "O worker ficou parado por um tempo.": "worker_paused",
    "Não houve conexão.": "ConnectError ConnectTimeout",
    "O tempo acabou.": "TimeoutError ReadTimeout",
    "O servidor de ferramentas não respondeu.": "ServerUnavailableError",
}
_BY_CODE = {code: reason for reason, codes in _REASONS.items() for code in codes.split()}


def explain(code: str) -> str:
    return f"{_BY_CODE[code]} ({code})" if code in _BY_CODE else f"Erro {code}."
