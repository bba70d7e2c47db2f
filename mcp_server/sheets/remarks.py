"""What there is to say of a sheet: in English for commands, in Portuguese for the panel."""

from dataclasses import dataclass

from shared.errors import SetupError

_MAX_QUOTED = 40
_ERRORS = {
    "unreadable": ("cannot be read: {}", "Não foi possível ler o arquivo."),
    "too_large": ("is larger than {} MB; split it", "O arquivo passa de {} MB. Divida-o."),
    "too_long": ("has more than {} rows; split it", "O arquivo passa de {} linhas. Divida-o."),
    "too_much": (
        "has too many {0}; copy only the table to a new file",
        "O arquivo tem {1} demais. Copie só a tabela para um arquivo novo.",
    ),
    "too_much_text": (
        "is too large once read: its cells repeat a long text, or lie far to the right; "
        "copy only the table to a new file",
        "O arquivo fica grande demais ao ser lido: as células repetem um texto longo ou estão "
        "muito à direita. Copie só a tabela para um arquivo novo.",
    ),
    "large_part": (
        "has a cell, a row or formatting that is too large; copy only the table to a new file",
        "O arquivo tem uma célula, linha ou formatação grande demais. "
        "Copie só a tabela para um arquivo novo.",
    ),
    "long_row": (
        "row {}: is too long for a row of a sheet; shorten or remove it",
        "Linha {}: é longa demais para uma planilha. Encurte-a ou apague-a.",
    ),
    "no_sheet": (
        "is not a CSV or XLSX sheet, or is damaged or has a password; save it again as one",
        "O arquivo não é uma planilha CSV ou XLSX, está danificado ou tem senha. Salve-o de novo.",
    ),
    "no_header": (
        "has no header row; it needs the columns {}",
        "Falta a linha de cabeçalho, com as colunas {}.",
    ),
    "missing": ("row {}: the header lacks {}", "Linha {}: falta no cabeçalho: {}."),
    "twice": ("row {}: the column {} appears twice", "Linha {}: a coluna {} aparece duas vezes."),
    "quote": ("row {}: a quote is opened and not closed", "Linha {}: há aspas que não se fecham."),
    "too_wide": (
        "row {}: has more cells than the header; put quotes around a value that holds a separator",
        "Linha {}: há mais células que no cabeçalho. Ponha entre aspas o valor que tem separador.",
    ),
}
_WARNINGS = {
    "hidden_tab": ("is hidden, and was not read", "A aba está oculta e não foi lida."),
    "headless_tab": (
        "has no header row with {}, and was not read",
        "A aba não tem cabeçalho com {} e não foi lida.",
    ),
    "further_tab": ("was read too", "Esta aba também foi lida."),
    "other_columns": (
        "starts another table, which was read by its own columns: {}",
        "Aqui começa outra tabela, lida com as suas próprias colunas: {}.",
    ),
    "merged_across": (
        "a cell is merged across the column {}, which is read as empty; unmerge it",
        "Uma célula mesclada cobre a coluna {}, que é lida como vazia. Desfaça a mesclagem.",
    ),
    "merged_title": (
        "the title {} is merged over several columns, and only the first is read; unmerge it",
        "O título {} cobre várias colunas, e só a primeira é lida. Desfaça a mesclagem.",
    ),
    "rare_encoding": (
        "was read as {}, which gives {}; if that is wrong, save it as CSV UTF-8",
        "O arquivo foi lido como {}, o que dá {}. Se estiver errado, salve-o como CSV UTF-8 "
        "ou escolha a codificação.",
    ),
    "odd_accents": (
        "was read as {}, and its accents look wrong: {}; save it as CSV UTF-8",
        "O arquivo foi lido como {}, e os acentos parecem errados: {}. Salve-o como CSV UTF-8 "
        "ou escolha a codificação.",
    ),
    "garbled": (
        "was read as {}, which garbles {}; it may mix encodings: "
        "type the damaged text again, and save it as CSV UTF-8",
        "O arquivo foi lido como {}, o que estraga {}. Ele pode misturar codificações: "
        "digite de novo o texto estragado e salve-o como CSV UTF-8.",
    ),
}


class SheetError(SetupError):
    """The message is worded to follow the file's name; `portuguese` stands alone."""

    def __init__(self, problem: str, *details: object, tab: str | None = None) -> None:
        english, portuguese = (words.format(*details) for words in _ERRORS[problem])
        super().__init__(f"tab {quoted(tab)}: {english}" if tab else english)
        self.portuguese = f"Aba {quoted(tab)}. {portuguese}" if tab else portuguese


@dataclass(frozen=True)
class Remark:
    row: int | None
    english: str
    portuguese: str
    tab: str | None = None
    is_serious: bool = False
    """Going on might store something wrong, so a person should look first."""

    def __str__(self) -> str:
        """Worded to follow the file's name."""
        tab = f"tab {quoted(self.tab)}: " if self.tab else ""
        row = f"row {self.row}: " if self.row else ""
        return f"{tab}{row}{self.english}"


def warning(
    problem: str,
    *details: object,
    row: int | None = None,
    tab: str | None = None,
    is_serious: bool = False,
) -> Remark:
    english, portuguese = _WARNINGS[problem]
    return Remark(row, english.format(*details), portuguese.format(*details), tab, is_serious)


def quoted(cell: str) -> str:
    """Short, and with no control character to reach a terminal."""
    return repr(cell if len(cell) <= _MAX_QUOTED else cell[:_MAX_QUOTED] + "…")
