"""What an import has to say: in English for the command, in Portuguese for the panel."""

from dataclasses import dataclass

_MAX_QUOTED = 40
_WORDS = {
    "no_phone": ("the phone is empty", "Falta o telefone."),
    "rounded_phone": (
        "the spreadsheet turned the phone into {} and lost its digits; "
        "format the column as text and type it again",
        "A planilha transformou o telefone em {} e perdeu dígitos. "
        "Formate a coluna como texto e digite-o de novo.",
    ),
    "bad_phone": (
        "{} is not one phone with its area code; write it as (11) 99999-0001, "
        "or with + and the country code if it is not Brazilian",
        "{} não é um telefone com DDD. Escreva como (11) 99999-0001 ou, "
        "se for de outro país, com + e o código do país.",
    ),
    "duplicate": (
        "the phone {} is a duplicate: that person is in row {} too",
        "O telefone {} está repetido: essa pessoa já aparece na linha {}.",
    ),
    "unknown_scope": (
        "unknown scope {}; this tenant's are: {}",
        "O escopo {} não existe. Os desta empresa são: {}.",
    ),
    "unknown_branch": (
        "unknown branch {}; this tenant's are: {}",
        "A filial {} não existe. As desta empresa são: {}.",
    ),
    "lost_zeros": (
        "the branch {} looks like {} without its zeros; format the column as text",
        "A filial {} parece ser {} sem os zeros. Formate a coluna como texto.",
    ),
    "bad_level": (
        "the level {} is not a whole number, such as 1 or 2",
        "O nível {} não é um número inteiro, como 1 ou 2.",
    ),
    "bad_flag": (
        "{} does not say whether the person is active; write sim or não",
        "{} não diz se a pessoa está ativa. Escreva sim ou não.",
    ),
    "too_long": ("{} is over {} characters", "{} passa de {} caracteres."),
    "nobody": ("has a header and no people", "A planilha tem o cabeçalho e nenhuma pessoa."),
    "stays_inactive": (
        "this person stays inactive; write sim under ativo to change that",
        "Esta pessoa continua inativa. Para mudar isso, escreva sim na coluna ativo.",
    ),
    "column_absent": (
        "has no column {}, so its new people get none",
        "A planilha não tem a coluna {}: quem é novo fica sem esse acesso.",
    ),
}


@dataclass(frozen=True)
class Remark:
    row: int | None
    english: str
    portuguese: str


class CellError(ValueError):
    def __init__(self, problem: str, *details: object) -> None:
        english, portuguese = _WORDS[problem]
        self.english = english.format(*details)
        self.portuguese = portuguese.format(*details)
        super().__init__(self.english)


def remark(row: int | None, problem: str, *details: object) -> Remark:
    english, portuguese = _WORDS[problem]
    return Remark(row, english.format(*details), portuguese.format(*details))


def quoted(cell: str) -> str:
    """Short, and with no control character to reach a terminal."""
    return repr(cell if len(cell) <= _MAX_QUOTED else cell[:_MAX_QUOTED] + "…")
