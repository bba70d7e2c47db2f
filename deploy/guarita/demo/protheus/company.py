"""A distributor of building materials, with two branches and four months of business."""

import random
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from guarita.demo.protheus.tables import Database

_DAYS = 120
_LAST_ORDER = 4420
_DAYS_TO_PAY = 28
_SALE = "501"
_GIFT = "510"
_RETURN = "010"
_PURCHASE = "001"


class _Product(NamedTuple):
    code: str
    name: str
    group: str
    price: float


class _Customer(NamedTuple):
    code: str
    name: str
    state: str
    seller: str


class _Line(NamedTuple):
    item: str
    product: _Product
    quantity: int

    @property
    def total(self) -> float:
        return round(self.quantity * self.product.price, 2)


_GROUPS = {"0001": "CIMENTO E ARGAMASSA", "0002": "TINTAS", "0003": "HIDRÁULICA"}
_PRODUCTS = [
    _Product("000101", "CIMENTO CP II 50KG", "0001", 36.9),
    _Product("000102", "ARGAMASSA AC III 20KG", "0001", 29.5),
    _Product("000103", "REJUNTE CINZA 1KG", "0001", 8.7),
    _Product("000201", "TINTA ACRÍLICA BRANCA 18L", "0002", 289.0),
    _Product("000202", "MASSA CORRIDA 25KG", "0002", 64.9),
    _Product("000301", "TUBO PVC 100MM 6M", "0003", 78.4),
    _Product("000302", "CAIXA D'ÁGUA 500L", "0003", 312.0),
    _Product("000303", "REGISTRO DE GAVETA 3/4", "0003", 41.2),
]
_SELLERS = {"000003": "MARCOS LIMA", "000005": "VERA ANTUNES", "000008": "JÚLIO SAMPAIO"}
_CUSTOMERS = [
    _Customer("000110", "CONSTRUTORA ARAUCÁRIA", "PR", "000005"),
    _Customer("000124", "DEPÓSITO BOA OBRA", "SC", "000003"),
    _Customer("000131", "CASA DO PINTOR", "PR", "000008"),
    _Customer("000147", "ENGENHARIA PAMPA", "RS", "000003"),
    _Customer("000152", "REFORMAS GIRASSOL", "SC", "000005"),
    _Customer("000168", "EMPREITEIRA TRÊS RIOS", "SP", "000008"),
]
_SUPPLIERS = {"000021": "CIMENTEIRA DO VALE", "000034": "TINTAS AURORA"}


def generate(branches: list[str], today: date) -> Database:
    database = Database()
    for product in _PRODUCTS:
        database.add("SB1", cod=product.code, desc=product.name, grupo=product.group, emin=60)
    for each in _CUSTOMERS:
        database.add("SA1", cod=each.code, loja="01", nome=each.name, est=each.state)
    for code, name in _SUPPLIERS.items():
        database.add("SA2", cod=code, loja="01", nome=name)
    for code, name in _SELLERS.items():
        database.add("SA3", cod=code, nome=name)
    for code in branches:
        _Branch(database, code, today, random.Random(code)).fill()
    return database


@dataclass
class _Branch:
    database: Database
    code: str
    today: date
    chance: random.Random

    def fill(self) -> None:
        for operation in (_SALE, _GIFT, _RETURN, _PURCHASE):
            self._add("SF4", codigo=operation, duplic="N" if operation == _GIFT else "S")
        for group, name in _GROUPS.items():
            self._add("SBM", grupo=group, desc=name)
        self._stock("01", "LOJA", most=90)
        self._stock("02", "PÁTIO", most=140)
        for earlier in range(2 * _DAYS):
            self._order(f"{_LAST_ORDER - earlier:06}", self.today - timedelta(days=earlier // 2))
        for number, supplier in enumerate(_SUPPLIERS, 8841):
            self._pre_invoice(f"{number:09}", supplier, is_being_counted=number % 2 == 1)

    def _add(self, alias: str, **values: object) -> None:
        self.database.add(alias, deleted=False, filial=self.code, **values)

    def _lines(self) -> list[_Line]:
        products = self.chance.sample(_PRODUCTS, self.chance.randint(1, 3))
        return [
            _Line(f"{item:02}", product, self.chance.randint(2, 40))
            for item, product in enumerate(products, 1)
        ]

    def _stock(self, warehouse: str, name: str, *, most: int) -> None:
        self._add("NNR", codigo=warehouse, descri=name)
        for product in _PRODUCTS:
            on_hand = 0 if product is _PRODUCTS[-1] else self.chance.randint(5, most)
            cost = round(on_hand * product.price * 0.7, 2)
            held = on_hand // 6
            self._add(
                "SB2", cod=product.code, local=warehouse, qatu=on_hand, reserva=held, vatu1=cost
            )

    def _order(self, number: str, day: date) -> None:
        customer = self.chance.choice(_CUSTOMERS)
        lines = self._lines()
        is_recent = (self.today - day).days < 8
        is_billed = not is_recent or int(number) % 3 == 1
        invoice = f"{int(number) + 12_000:09}" if is_billed else " "
        operation = _GIFT if int(number) % 37 == 0 else _SALE
        due = day + timedelta(days=4)
        buyer = {"cliente": customer.code, "lojacli": "01", "vend1": customer.seller}
        self._add("SC5", num=number, tipo="N", emissao=day, moeda=1, nota=invoice, **buyer)
        credit = "01" if int(number) % 5 == 0 else " "
        for line in lines:
            item = {"item": line.item, "produto": line.product.code}
            amounts = {"qtdven": line.quantity, "prcven": line.product.price, "valor": line.total}
            billed = line.quantity if is_billed else 0
            self._add(
                "SC6", num=number, tes=operation, entreg=due, qtdent=billed, **item, **amounts
            )
            holds = {"blcred": "10", "blest": "10"} if is_billed else {"blcred": credit}
            self._add(
                "SC9", pedido=number, datalib=day, datent=due, nfiscal=invoice, **item, **holds
            )
        if is_billed:
            self._invoice(invoice, number, day, customer, lines, operation)
        if is_billed and operation == _SALE:
            self._bill(invoice, day, customer, sum(line.total for line in lines))
            if int(number) % 13 == 0:
                self._return(invoice, min(due, self.today), customer, lines[0])

    def _invoice(
        self, invoice: str, order: str, day: date, to: _Customer, lines: list[_Line], operation: str
    ) -> None:
        head = {"doc": invoice, "serie": "1", "cliente": to.code, "loja": "01", "emissao": day}
        self._add("SF2", vend1=to.seller, **head)
        for line in lines:
            sold = {"item": line.item, "cod": line.product.code, "quant": line.quantity}
            amounts = {"total": line.total, "valbrut": round(line.total * 1.05, 2)}
            sale = {"tipo": "N", "tes": operation, "pedido": order, "est": to.state}
            self._add("SD2", **head, **sold, **amounts, **sale)

    def _bill(self, invoice: str, day: date, to: _Customer, amount: float) -> None:
        due = day + timedelta(days=_DAYS_TO_PAY)
        is_paid = due < self.today and self.chance.random() < 0.88
        bill = {"prefixo": "1", "num": invoice, "tipo": "NF", "vencrea": due, "moeda": 1}
        debtor = {"cliente": to.code, "loja": "01", "vend1": to.seller, "filorig": self.code}
        self._add("SE1", valor=amount, saldo=0 if is_paid else amount, **bill, **debtor)

    def _return(self, invoice: str, day: date, by: _Customer, line: _Line) -> None:
        head = {"doc": invoice, "serie": "2", "fornece": by.code, "loja": "01", "tipo": "D"}
        self._add("SF1", dtdigit=day, status="A", **head)
        goods = {"item": "0001", "cod": line.product.code, "quant": line.quantity}
        sale = {"nfori": invoice, "seriori": "1", "total": line.total}
        self._add("SD1", dtdigit=day, tes=_RETURN, **head, **goods, **sale)

    def _pre_invoice(self, number: str, supplier: str, *, is_being_counted: bool) -> None:
        head = {"doc": number, "serie": "1", "fornece": supplier, "loja": "01", "tipo": "N"}
        self._add("SF1", dtdigit=self.today, statcon="3" if is_being_counted else "0", **head)
        for line in self._lines():
            goods = {"item": line.item.zfill(4), "cod": line.product.code, "quant": line.quantity}
            counted = line.quantity // 2 if is_being_counted else 0
            self._add("SD1", dtdigit=self.today, qtdconf=counted, **head, **goods)
