"""What an import has to say: in English for the command, in Portuguese for the panel."""

from mcp_server.sheets import Remark, Row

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
    "duplicate_on_tab": (
        "the phone {} is a duplicate: that person is in row {} of the tab {} too",
        "O telefone {} está repetido: essa pessoa já aparece na linha {} da aba {}.",
    ),
    "phone_taken": (
        "the phone {} is still someone else's; give that person a row with their new phone",
        "O telefone {} ainda é de outra pessoa. Dê a ela uma linha com o telefone novo.",
    ),
    "renamed": (
        "renames {}, whose messages and credentials stay with the profile; "
        "if this is someone else, first change the other's phone in the panel",
        "Muda o nome de {}, e suas mensagens e credenciais ficam com o cadastro. "
        "Se é outra pessoa, antes troque o telefone da anterior na página dela.",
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
    "bad_restriction": (
        "{} cannot be read as a restriction; write it as vendedor: 000005, 000007",
        "Não entendi a restrição {}. Escreva como vendedor: 000005, 000007.",
    ),
    "unknown_restriction": (
        "no tool knows the restriction {}, so it would hide them all",
        "Nenhuma ferramenta conhece a restrição {}: a pessoa ficaria sem nenhuma.",
    ),
    "unclear_key": (
        "{} may be one key or a list; put only commas between keys, or double quotes around one",
        "{} pode ser um código ou uma lista. Separe os códigos só por vírgulas ou, "
        "se é um só, ponha-o entre aspas duplas.",
    ),
    "too_many_keys": (
        "the restriction {} has over {} keys",
        "A restrição {} passa de {} códigos.",
    ),
    "restriction_lifted": (
        "lifts this person's restriction {}, so they will see everyone's data",
        "Tira a restrição {} desta pessoa, que passa a ver os dados de todos.",
    ),
    "restrictions_absent": (
        "has no column restricoes, so its new people are not restricted, as some others are",
        "A planilha não tem a coluna restricoes: quem é novo fica sem restrição.",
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
    "unknown_column": (
        "the column {} is not one that is imported, so {} and the rest of it are ignored",
        "A coluna {} não é importada: {} e o resto dela são ignorados.",
    ),
    "unread_state": (
        "the column {} is not one that is imported, and says {}; "
        "to deactivate someone, write não in a column named ativo",
        "A coluna {} não é importada, e diz {}. "
        "Para desativar alguém, escreva não em uma coluna chamada ativo.",
    ),
    "unread_restriction": (
        "the column {} is not one that is imported, and {} may be a restriction; "
        "write all of a person's in one cell of a column named restricoes",
        "A coluna {} não é importada, e {} pode ser uma restrição. "
        "Escreva todas as da pessoa em uma só célula da coluna restricoes.",
    ),
    "stray_phone": (
        "the phone {} is outside the tables that were read, and is not imported",
        "O telefone {} está fora das tabelas lidas e não é importado.",
    ),
    "tab_of_leavers": (
        "by its name this tab holds people who left, yet they are imported like the others; "
        "remove it, or write não under ativo",
        "Pelo nome, esta aba é de quem saiu, mas essas pessoas são importadas como as outras. "
        "Apague a aba ou escreva não na coluna ativo.",
    ),
    "spared": (
        "{} is only here, in a part that was not read, and stays active; "
        "give them a row, or remove them from the file",
        "{} só aparece aqui, em uma parte que não foi lida, e não perde o acesso. "
        "Dê uma linha a essa pessoa ou apague-a do arquivo.",
    ),
}


class CellError(ValueError):
    def __init__(self, problem: str, *details: object) -> None:
        english, portuguese = _WORDS[problem]
        self.english = english.format(*details)
        self.portuguese = portuguese.format(*details)
        super().__init__(self.english)


def remark(row: Row | None, problem: str, *details: object, is_serious: bool = False) -> Remark:
    english, portuguese = (words.format(*details) for words in _WORDS[problem])
    if row is None:
        return Remark(None, english, portuguese, is_serious=is_serious)
    return Remark(row.number, english, portuguese, row.tab, is_serious)
