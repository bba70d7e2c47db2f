"""A generated Protheus dictionary and wiki of a real installation's size, or a multiple of it."""

import csv
import random
import string
from collections.abc import Iterable, Iterator
from itertools import accumulate, product
from pathlib import Path

from openpyxl import Workbook

TABLES = 11_000
FIELDS = 175_000
INDEXES = 25_000
RELATIONS = 40_000
PAGES = 300

_COMMON = "código data valor tipo número descrição produto cliente nota item conta saldo".split()
_SYLLABLES = [a + b for a in "bcdfglmnprstv" for b in ("a", "e", "i", "o", "u", "ar", "en", "ão")]
# The columns that a real SX3 has and the index does not use.
_UNUSED = (
    "TITSPA TITENG DESCSPA DESCENG USADO NIVEL RESERV CHECK TRIGGER PROPRI BROWSE VISUAL OBRIGAT "
    "VLDUSER CBOXSPA CBOXENG PICTVAR WHEN INIBRW GRPSXG FOLDER PYME CONDSQL CHKSQL IDXSRV ORTOGRA "
    "IDXFLD TELA PICBRV AGRUP POSLGT MODAL"
).split()
_USED = "ARQUIVO ORDEM CAMPO TIPO TAMANHO DECIMAL TITULO DESCRIC CONTEXT PICTURE VALID".split()


class Dictionary:
    def __init__(self, scale: int) -> None:
        self._scale = scale
        self._chance = random.Random(8)
        symbols = string.ascii_uppercase + string.digits
        codes = ["".join(code) for code in product(symbols, repeat=3)]
        self._chance.shuffle(codes)
        # Three characters give 46,656 codes, so beyond four times the size the tables get wider.
        self.tables = codes[: TABLES * scale]
        made_up = ("".join(self._chance.choices(_SYLLABLES, k=3)) for _ in range(8000))
        self.words = [*_COMMON, *made_up]
        self._word_weights = _zipf(len(self.words))
        self._table_weights = _zipf(len(self.tables), offset=100)

    def write(self, folder: Path, suffix: str) -> None:
        save = _save_xlsx if suffix == "xlsx" else _save_csv
        (folder / "wiki").mkdir(parents=True)
        save(folder / f"SX2010.{suffix}", self._sx2())
        save(folder / f"SX3010.{suffix}", self._sx3())
        save(folder / f"SIX010.{suffix}", self._six())
        save(folder / f"SX9010.{suffix}", self._sx9())
        for number in range(PAGES * self._scale):
            sections = (f"## {self._text(3)}\n\n{self._text(120)}\n" for _ in range(6))
            (folder / "wiki" / f"pagina-{number}.md").write_text("\n".join(sections), "utf-8")

    def _sx2(self) -> Iterator[list[str]]:
        yield ["X2_CHAVE", "X2_ARQUIVO", "X2_NOME", "X2_MODO"]
        yield from ([code, f"{code}010", self._text(3), "E"] for code in self.tables)

    def _sx3(self) -> Iterator[list[str]]:
        yield [f"X3_{name}" for name in (*_USED, *_UNUSED)]
        for code, number in self._spread(FIELDS):
            title = self._text(2)[:12]
            description = self._text(4)[:25]
            name = f"{code}_C{number}" if number else f"{code}_FILIAL"
            used = [code, f"{number:02}", name, "C", "10", "0", title, description, "R", "@!", ""]
            flags = ["x" * 15, "1", "xx", "", "", "S", "N", "A"]
            yield [*used, title, title, description, description, *flags, *[""] * 20]

    def _six(self) -> Iterator[list[str]]:
        yield ["INDICE", "ORDEM", "CHAVE", "DESCRICAO"]
        for count in range(INDEXES * self._scale):
            number, position = divmod(count, len(self.tables))
            code = self.tables[position]
            yield [code, str(number + 1), f"{code}_FILIAL+{code}_C{number}", self._text(2)]

    def _sx9(self) -> Iterator[list[str]]:
        yield ["X9_DOM", "X9_CDOM", "X9_EXPDOM", "X9_EXPCDOM", "X9_LIGDOM", "X9_LIGCDOM"]
        for parent, _ in self._spread(RELATIONS):
            child = self._chance.choice(self.tables)
            yield [parent, child, f"{parent}_C1+{parent}_C2", f"{child}_C3+{child}_C4", "1", "N"]

    def _spread(self, count: int) -> Iterator[tuple[str, int]]:
        """One row for each table, and the rest mostly in the first ones."""
        extra = count * self._scale - len(self.tables)
        sizes = dict.fromkeys(self.tables, 1)
        for code in self._chance.choices(self.tables, cum_weights=self._table_weights, k=extra):
            sizes[code] += 1
        return ((code, number) for code, size in sizes.items() for number in range(size))

    def _text(self, count: int) -> str:
        return " ".join(self._chance.choices(self.words, cum_weights=self._word_weights, k=count))


def _zipf(count: int, offset: int = 1) -> list[float]:
    return list(accumulate(1 / (rank + offset) for rank in range(count)))


def _save_csv(path: Path, rows: Iterable[list[str]]) -> None:
    with path.open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows([cell.ljust(12) for cell in row] for row in rows)


def _save_xlsx(path: Path, rows: Iterable[list[str]]) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append([cell or None for cell in row])
    book.save(path)
