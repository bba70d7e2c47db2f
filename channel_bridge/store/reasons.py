"""Words for the errors that are stored with messages and replies of any channel."""

OUTAGE = "outage"

REPEATING = "repeating"
STRANGER = "stranger"
SILENCES = (REPEATING, STRANGER)
"""Of messages that were left without a reply on purpose."""

WITHDRAWN = ("id_moved", "restored", "withdrawn")
"""Of replies that Guarita itself took back."""

TEMPLATE_MISSING = "template_missing"
TEMPLATE_UNAPPROVED = "template_unapproved"
TEMPLATE_NOT_UTILITY = "template_not_utility"
TEMPLATE_MOVING = "template_moving"
TEMPLATE_POORLY_RATED = "template_poorly_rated"

REASONS = {
    TEMPLATE_MISSING: "O modelo de mensagem não existe. Crie-o com `guarita templates --create`.",
    TEMPLATE_UNAPPROVED: "O modelo de mensagem não está aprovado. Veja `guarita templates`.",
    TEMPLATE_NOT_UTILITY: "O modelo de mensagem virou marketing, e por isso não é enviado.",
    TEMPLATE_MOVING: "O modelo de mensagem vai virar marketing, e então deixará de ser enviado.",
    TEMPLATE_POORLY_RATED: "O modelo de mensagem está mal avaliado, e pode ser pausado.",
    REPEATING: (
        "As mensagens se repetem, como as de uma resposta automática. "
        "O assistente volta a responder quando chegar algo diferente."
    ),
    STRANGER: "O número não tem acesso, e já foi avisado hoje ou os avisos do dia acabaram.",
    OUTAGE: "O provedor está fora do ar. As respostas saem assim que ele voltar.",
    "unconfirmed": "O envio não foi confirmado: a mensagem pode ter chegado.",
    "restored": "Veio de um backup: a pessoa pode já ter recebido a resposta.",
    "withdrawn": "O aviso atrasou, foi substituído ou parado, ou a pessoa perdeu um acesso.",
    "late": "A mensagem chegou tarde demais para ser respondida como nova.",
    "id_moved": "O número ou identificador deixou de ser desta pessoa.",
    "throttled": "A pessoa mandou mensagens demais em um minuto.",
    "interrupted": "O processamento foi interrompido em todas as tentativas.",
    "unreadable": "O conteúdo guardado está danificado.",
    "worker_paused": "O worker ficou parado por um tempo.",
    "unknown_channel": "O worker não conhece o canal desta conversa.",
    "ConnectError": "Não houve conexão.",
    "ConnectTimeout": "Não houve conexão.",
    "TimeoutError": "O tempo acabou.",
    "ReadTimeout": "O tempo acabou.",
    "ServerUnavailableError": "O servidor de ferramentas não respondeu.",
}
