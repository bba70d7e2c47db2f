"""Meta's errors in words, for the operator who reads the pages."""

_CODES_BY_WORDS = {
    "O token da Meta venceu ou foi revogado. Troque-o na empresa.": "0 190",
    "A empresa está sem token da Meta.": "no_access_token",
    "O token não tem permissão para este número.": "3 10 33 200 131005",
    "O token não tem acesso a este número, ou o ID do número está errado.": "100.33",
    "O número não está registrado na Cloud API da Meta. Registre-o.": "133010",
    "A Meta não deixa esta conta escrever para o país desta pessoa. Verifique a empresa.": "130497",
    "A Meta bloqueou ou limitou a conta.": "368 131031 131048 131064",
    "A conta da Meta tem um problema de pagamento.": "131042",
    "A Meta pediu para ir mais devagar.": "4 80007 130429 131056",
    "A Meta está instável.": "1 2 131000 131016 131057 133004",
    "A Meta está fora do ar. As respostas saem assim que ela voltar.": "outage",
    "A pessoa não escreve há mais de 24 horas.": "131047",
    "Este número não recebe mensagens no WhatsApp.": "131026",
    "O número não está na lista de teste do app da Meta.": "131030",
    "A Meta recusou o conteúdo.": "100 131008 131009 131051 131053",
    "A empresa está sem o ID da conta comercial (businessAccountId).": "no_business_account",
    "A Meta reteve a mensagem, como faz com marketing. Veja `guarita templates`.": "131049 131050",
    "A Meta recusou os valores do modelo. Ele foi editado?": "132000 132005 132012 132018",
    "O modelo de mensagem não existe ou não está aprovado. Veja `guarita templates`.": "132001",
    "O modelo de mensagem fere a política da Meta.": "132007",
    "A Meta pausou o modelo de mensagem, por estar mal avaliado.": "132015",
    "A Meta desativou o modelo de mensagem, por estar mal avaliado.": "132016",
    "A Meta não confirmou o envio: a mensagem pode ter chegado.": "unconfirmed",
}
REASONS = {code: words for words, codes in _CODES_BY_WORDS.items() for code in codes.split()}
