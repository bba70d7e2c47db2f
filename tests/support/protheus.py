"""A Protheus database, filled row by row, and a company whose tools were set up for it."""

from dataclasses import dataclass
from datetime import date, timedelta

from guarita.demo.protheus.tables import Database, declarations, schema
from guarita.demo.sample_data import load_tables
from tests.support.warehouse import local_now
from tool_definitions.protheus.warehouse.options import Options
from tool_definitions.protheus.warehouse.setup import make_files, set_up

BRANCH = "0101"
BRANCHES = ["0101", "0102", "0201"]
NOVEMBER = {"initialDate": "2025-11-01", "finalDate": "2025-11-30"}
SALE, TRANSFER, RETURN, FREE_RETURN = "501", "520", "010", "011"


def in_days(days):
    return local_now().date() + timedelta(days=days)


class Erp(Database):
    """With the operation types of every branch, unless a test brings its own."""

    def __init__(self, operations_in=BRANCHES):
        super().__init__()
        for branch in operations_in:
            for code, bills in [(SALE, "S"), (TRANSFER, "N"), (RETURN, "S"), (FREE_RETURN, "N")]:
                self.add("SF4", filial=branch, codigo=code, duplic=bills)

    def invoice(self, number, *totals, seller=" ", customer="000001", branch=BRANCH, **fields):
        head = {"filial": branch, "doc": f"{number:09}", "serie": "1", "cliente": customer}
        head |= {"loja": fields.pop("loja", "01"), "deleted": fields.pop("deleted", False)}
        self.add("SF2", vend1=seller, valbrut=sum(totals), **head)
        usual = {"tipo": "N", "tes": SALE, "emissao": date(2025, 11, 10), "cod": "A1", "quant": 1}
        usual["pedido"] = f"{number:06}"
        for item, total in enumerate(totals, 1):
            self.add("SD2", item=f"{item:02}", total=total, **head, **usual | fields)

    def returned(self, total, *, of=0, customer="000001", **fields):
        usual = {"filial": BRANCH, "doc": f"{of:09}", "tipo": "D", "tes": RETURN, "cod": "A1"}
        usual |= {"dtdigit": date(2025, 11, 3), "nfori": f"{of:09}", "seriori": "1", "loja": "01"}
        self.add("SD1", total=total, fornece=customer, **usual | fields)

    def order(self, number, *lines, **fields):
        """Each line is the fields of SC6 that differ from ten units at 5.00."""
        key = {"filial": fields.pop("filial", BRANCH), "num": number}
        usual = {"tipo": "N", "cliente": "000001", "lojacli": "01", "moeda": 1}
        self.add("SC5", **key, **usual | {"emissao": date(2025, 11, 5)} | fields)
        for item, line in enumerate(lines, 1):
            plain = {"produto": "A1", "tes": SALE, "qtdven": 10, "prcven": 5, "valor": 50}
            self.add("SC6", item=f"{item:02}", **key, **plain | line)

    def release(self, order, **fields):
        self.add("SC9", **{"filial": BRANCH, "pedido": order, "item": "01"} | fields)

    def balance(self, product, on_hand, **fields):
        self.add("SB2", cod=product, qatu=on_hand, **{"filial": BRANCH, "local": "01"} | fields)

    def bill(self, number, balance, due, **fields):
        usual = {"filial": BRANCH, "prefixo": "1", "tipo": "NF", "moeda": 1}
        usual |= {"cliente": "000001", "loja": "01"}
        self.add("SE1", num=f"{number:09}", saldo=balance, vencrea=due, **usual | fields)

    def purchase(self, number, supplier, *lines, **fields):
        """Each line is the quantity on the invoice, and the one that was counted."""
        head = {"filial": BRANCH, "doc": f"{number:09}", "serie": "1", "fornece": supplier}
        head |= {"loja": "01", "tipo": fields.pop("tipo", "N")}
        self.add("SF1", **head, **{"dtdigit": in_days(-1)} | fields)
        for item, (quantity, counted) in enumerate(lines, 1):
            self.add("SD1", item=f"{item:04}", cod="A1", quant=quantity, qtdconf=counted, **head)


@dataclass
class OnPostgres:
    """Also an emulator of another engine, with PostgreSQL underneath."""

    source: dict
    url: str

    async def load(self, erp):
        await load_tables(self.url, schema(), [erp.tables])


@dataclass
class OnServer:
    """In the types that Protheus uses there."""

    server: object
    text_type: str
    number_type: str

    @property
    def source(self):
        return self.server.source

    async def load(self, erp):
        for name, columns in declarations(self.text_type, self.number_type):
            # Oracle's `create` needs a row.
            erp.add(name[:3].upper(), deleted=True)
            rows = [tuple(row.values()) for row in erp.tables[name]]
            await self.server.create(name.upper(), columns, rows)


@dataclass
class Customer:
    company: object
    token: str

    async def __call__(self, tool, **arguments):
        return await self.company.world.call(self.token, tool, **{"branchId": BRANCH} | arguments)

    async def metrics(self, tool, **arguments):
        result = await self(tool, **arguments)
        assert result.get("outcome") == "ok", result
        return result["metricas"]

    async def ranking(self, tool, measure, by, **arguments):
        result = await self(tool, measures=[measure], by=[by], **arguments)
        assert result.get("outcome") == "ok", result
        return [(row[by], row[measure]) for row in result["rows"]]

    async def restricted(self, **only):
        return Customer(self.company, await everything(self.company, only=only))


async def everything(company, **fields):
    return await company.person_token(scopes=["*"], branchIds=BRANCHES, **fields)


def write_files(company, **options):
    """Gives what the command reports."""
    lines = []
    chosen = Options(**{"group": "01", "layout": "EEFF"} | options)
    folder = company.world.settings.tool_definitions_dir / company.id
    set_up(folder, make_files(chosen, None, lines.append), "nothing", lines.append)
    company.world.catalog.refresh()
    return lines
