"""What the assistant says about reports and alerts. The terms themselves are the server's."""

NOT_ENABLED = (
    "A sua empresa não ativou os avisos nem os relatórios agendados, então só respondo quando você "
    "pergunta. Para ativá-los, fale com o administrador."
)
NOT_FOR_THIS_SENDER = "Avisos e relatórios agendados não estão liberados para você por aqui."
HOW_TO_ASK = "Para criar um, diga _todo dia às 8h me manda…_ ou _me avisa quando…_."
NOTHING_MADE = "Não criei nenhum aviso."

WHAT = "O que você quer receber? Mande a consulta, como você me perguntaria."
WHICH_DAYS = "Em quais dias?"
WHICH_WEEKDAY = "Em qual dia da semana?"
WHICH_DAY_OF_MONTH = "Em qual dia do mês?"
WHICH_TIME = "A que horas? Por exemplo: _8h_, _7 e meia_, _18:15_."
NO_SUCH_TIME = "Esse horário não existe."
NO_SUCH_DAY = "Esse dia não existe no mês."
USUAL_DAYS = ("Todo dia", "Dias úteis", "Toda segunda")
USUAL_WEEKDAYS = ("Segunda", "Sexta", "Sábado")
USUAL_DAYS_OF_MONTH = ("Dia 1", "Quinto dia útil", "Último dia")
ONLY_REPEATING = "Só agendo o que se repete, como _todo dia às 8h_ ou _toda segunda às 9h_."
OUT_OF_REACH = (
    "Não sei agendar assim. Posso mandar todo dia, nos dias úteis, em certos dias da semana, ou em "
    "um dia do mês."
)
PERIOD_DOES_NOT_MOVE = (
    "Não sei como renovar esse período a cada envio. Use um como _ontem_, _semana passada_, "
    "_este mês_ ou _últimos 30 dias_."
)
ONE_QUERY = "Cada aviso leva uma só consulta. Peça uma de cada vez."
NO_SUMMARY = "O resumo junta várias consultas, e cada aviso leva uma só. Peça uma de cada vez."
NOT_A_QUERY = "*{title}* não é uma consulta que eu possa repetir sozinho."
NO_SUCH_QUERY = "Não entendi qual é a consulta. Mande *ajuda* para ver as que existem."
SAY_WHICH_KIND = "Achei “{words}” em mais de um cadastro. Diga qual: {kinds}."
NO_PDF = "Não faço PDF. Posso mandar em texto, em gráfico ou em planilha."

NOT_BOTH = (
    "Um alerta não tem horário: eu confiro a cada poucos minutos. Peça um alerta "
    "(_me avisa quando…_) ou um relatório (_todo dia às 8h me manda…_)."
)
ONE_LIMIT = "Cada alerta tem um só limite. Peça um de cada vez."
NO_ABSENCE = "Só sei avisar quando algo acontece, e não quando deixa de acontecer."
NO_CONDITION = "Não entendi quando avisar. Diga um limite, como _ficar abaixo de 200_."
KNOWN_STATES = "Não entendi quando avisar. Posso avisar quando mudar, ou quando estiver {states}."
WHICH_LIMIT = {"lt": "Abaixo de quanto?", "gt": "Acima de quanto?"}
WHICH_FIGURE = "Qual número eu acompanho?"
NO_SUCH_FIGURE = "*{title}* não tem um número assim para eu acompanhar."
COMPARED_WITH_WHAT = (
    "Para avisar de uma queda ou de uma alta, preciso de uma comparação, como em _quando o "
    "faturamento do mês cair mais de 10% em relação ao mês passado_."
)

NONE_YET = "Você não tem nenhum aviso."
HOW_TO_CHOOSE = "Escolha um para pausar, retomar, cancelar ou receber agora."
NO_DETAILS = "Essa mensagem não tem detalhes, ou é antiga demais."
WHICH_ONE = "Qual deles?"
NONE_LIKE_THAT = "Não achei um aviso assim."
NONE_ACTIVE = "Você não tem nenhum aviso ativo."
HOW_TO_RESUME = "Para voltar a receber, mande *retomar avisos*."
ACTIONS = {
    "send_now": "Enviar agora",
    "pause": "Pausar",
    "resume": "Retomar",
    "cancel": "Cancelar aviso",
}
