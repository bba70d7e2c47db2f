"""What is answered by rule in every mode: help, branches, and who the assistant is."""

import re
from collections.abc import Iterable

from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.conversation.questions import BranchQuestion
from channel_bridge.assistant.places import take_branches
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language import phrases
from channel_bridge.messages import Reply
from shared.subscriptions.wire import CREATE_REPORT
from shared.text.words import fold, in_a_sentence
from shared.wire import Choice

_HELP = {"ajuda", "ajudar", "ajude", "menu", "help", "comandos", "opcoes"}
_MY_BRANCHES = {"filiais", "tenho", "acesso", "listar", "lista"}
_SWITCH = {"trocar", "troca", "troque", "mudar", "muda", "mude", "alterar", "outra"}
_MOST_WORDS_WITH_A_BRANCH = 20
_YOU = "(?:voce|vc|tu)"
_WHO_ARE_YOU = re.compile(
    rf"\b(?:quem (?:e |eh |es |seria )?{_YOU}(?: e| eh)?|{_YOU} (?:e|eh) quem|quem es\b"
    r"|quem (?:e que )?(?:fala|(?:es)?ta falando)|com quem (?:eu )?(?:falo|(?:es)?tou? falando)"
    rf"|(?:seu|teu) nome|como (?:e que )?(?:{_YOU} )?(?:se chama|te chamas)"
    rf"|o que (?:e {_YOU}|{_YOU} e)"
    rf"|{_YOU} (?:e|eh) (?:uma? )?(?:robo|bot|human[oa]|pessoa|ia|inteligencia artificial)"
    r"|se apresent[ea]r?|apresente se|identifique se)\b"
)


def run_command(dialog: Dialog, text: str) -> Reply | None:
    """`None` if `text` is no command."""
    words = dialog.words(text)
    opening = words[:_MOST_WORDS_WITH_A_BRANCH]
    named, rest = take_branches(
        opening, dialog.branches, dialog.vocabulary, is_keyword=lambda _: False
    )
    content = {word.key for word in [*rest, *words[len(opening) :]] if not word.is_filler}
    if _asks_who(dialog, text):
        return Reply(text=dialog.introduction)
    if content and content <= _HELP and not named:
        return Reply(text=help_text(dialog))
    # "e em todas as filiais?" continues a question.
    is_about_figures = (
        any(word.key in ("todas", "por", "outras") for word in words[:-1])
        and dialog.memory.last_call
    )
    if "filiais" in content and content <= _MY_BRANCHES and not (named or is_about_figures):
        return _about_branches(dialog) or _list_branches(dialog)
    # "tem em outra filial?" asks where else something is.
    if [word.key for word in words[:2]] in (["tem", "em"], ["tem", "na"]):
        return None
    if content & _SWITCH and (named or any(word.key == "filial" for word in words)):
        if len(named) == 1 and content <= _SWITCH:
            return switch_branch(dialog, named[0])
        if len(content - _SWITCH) <= 1:
            return _about_branches(dialog) or _ask_branch(dialog)
    return None


def switch_branch(dialog: Dialog, branch: Choice) -> Reply:
    dialog.select_branch(branch.value)
    dialog.memory.pending = None
    return Reply(text=f"Certo, agora estou na filial {branch.label}. O que você quer consultar?")


def help_text(dialog: Dialog) -> str:
    lines = examples(dialog.tools.values())
    if not lines:
        return phrases.NOTHING_ALLOWED
    if dialog.turn.takes_files and any(tool.hints.dataset for tool in dialog.tools.values()):
        lines.append("• *gráfico* ou *planilha*: a última resposta em imagem ou no Excel")
    if dialog.branches:
        lines.append("• *minhas filiais*: onde você tem acesso")
    if len(dialog.branches) > 1:
        lines.append("• *trocar filial*: consultar outra filial")
    if CREATE_REPORT in dialog.tools:
        lines += [
            "• *todo dia às 8h me manda…*: receber uma consulta sem pedir",
            "• *me avisa quando…*: saber quando um número passar de um limite",
            "• *meus avisos*: ver, pausar ou cancelar",
        ]
    if dialog.turn.has_attendants:
        lines.append("• *atendente*: falar com uma pessoa")
    first_name = (dialog.identity.name or "").partition(" ")[0]
    greeting = f"Olá, {first_name}!" if first_name else "Olá!"
    return "\n".join([f"{greeting} Você pode me pedir:", "", *lines])


def examples(tools: Iterable[RemoteTool]) -> list[str]:
    """A line for each tool that can be asked for, alphabetically, and with numbers last."""
    in_words = []
    in_numbers = []
    for tool in tools:
        chat = tool.hints.chat
        example = chat.example or next(iter(chat.keywords), None)
        if not example and tool.hints.dataset and tool.hints.dataset.measures:
            example = in_a_sentence(tool.hints.dataset.measures[0].title)
        if not example:
            continue
        line = f"• *{example}*: {chat.summary or tool.title}"
        if example[0].isdigit():
            in_numbers.append(line)
        else:
            in_words.append(line)
    return sorted(in_words, key=fold) + sorted(in_numbers, key=fold)


def _asks_who(dialog: Dialog, text: str) -> bool:
    rest, count = _WHO_ARE_YOU.subn(" ", " ".join(re.findall(r"\w+", fold(text))))
    return count > 0 and all(w.is_filler or w.key in ("afinal", "mas") for w in dialog.words(rest))


def _about_branches(dialog: Dialog) -> Reply | None:
    """The whole answer, for a sender who has nothing to choose from."""
    if not dialog.branches:
        return Reply(text=phrases.NO_BRANCHES)
    if len(dialog.branches) == 1:
        return Reply(text=f"Você tem acesso só à filial {dialog.branches[0].label}.")
    return None


def _list_branches(dialog: Dialog) -> Reply:
    current = dialog.branch
    lines = [
        f"• {branch.label} (em uso)" if branch == current else f"• {branch.label}"
        for branch in dialog.branches
    ]
    return Reply(text="\n".join(["*Suas filiais*", *lines, "", "Para mudar: *trocar filial*."]))


def _ask_branch(dialog: Dialog) -> Reply:
    dialog.memory.branch = None
    return dialog.ask(BranchQuestion(prompt=phrases.WHICH_BRANCH, choices=tuple(dialog.branches)))
