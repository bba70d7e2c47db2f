import random
import re

import pytest

from shared.text.search_terms import searches_for
from shared.text.words import fold


def finding(query, name):
    text = fold(name)
    for search in searches_for(query):
        has_all = all(
            any(re.search(one, text) for one in term.any_of)
            and not (term.unless and re.search(term.unless, text))
            for term in search.terms
        )
        if search.terms and has_all:
            return "exact" if search.is_exact else "near"
    return "none"


CASES = """
    branca tinta            | Tinta acrílica branca 18 L       | exact
    tinta 18 litros         | Tinta acrílica branca 18L        | exact
    tinta 8 l               | Tinta acrílica branca 18 L       | none
    tinta 3,6l              | TINTA 3.60 LT                    | exact
    tinta 6 l               | Tinta 3,6 L                      | none
    cimento 50 quilos       | CIMENTO CPII 50KG                | exact
    cimento cp 2            | CIMENTO CPII 50KG                | exact
    cimento cpii            | Cimento CP 2                     | exact
    cimento cp2             | Cimento CP III                   | none
    cimento cp ii           | Cimento CP III                   | none
    cimento 50kg            | Cimento 150 kg                   | none
    parafuso M8 x 40        | PARAFUSO M8X40MM                 | exact
    parafuso 8 por 40       | Parafuso M8 x 40                 | exact
    parafuso m8             | Parafuso M80                     | none
    parafuso m8x4           | Parafuso M8 x 40                 | none
    tubo 25mm               | TUBO 25MMX6M                     | exact
    tubo 25 m               | Tubo 25 mm                       | none
    tubo 25x6               | Tubo 25mm x 6m                   | exact
    registro meia polegada  | Registro 1/2"                    | exact
    registro 1/2            | Registro 1 1/2                   | none
    registro 1 1/2          | Registro 1.1/2                   | exact
    registro 4              | Registro 3/4                     | none
    caixa dagua 1000 litros | Caixa d'água 1.000 L             | exact
    disjuntores 20a         | Disjuntor unipolar 20 A          | exact
    galões                  | Galão                            | exact
    anel                    | Anéis de vedação                 | exact
    pás                     | Pá de bico                       | exact
    prego sem cabeça        | PREGO S/ CABECA                  | exact
    prego sem cabeça        | Prego com cabeça                 | none
    prego com cabeça        | Prego sem cabeça                 | none
    vitamina a              | Vitamina C                       | none
    par0840                 | Parafuso PAR-0840                | exact
    PAR-08                  | Parafuso PAR-0840                | near
    840                     | Parafuso PAR-0840                | near
    cal                     | Calha                            | near
    massa                   | Argamassa                        | near
    tem cimento aí?         | Cimento                          | near
    300 sacos de cimento    | Cimento                          | near
    parafuso sextavado      | PARAF SEXT ZINC                  | near
    parafuso                | Broca para metal                 | none
    parafuzos               | Parafuso                         | near
    dijuntor                | Disjuntor                        | near
    arurela                 | Arruela                          | near
    licha                   | Lixa                             | near
    porta                   | Porca                            | none
    prego                   | Preto                            | none
    cimento                 | Pimento                          | none
    luva azul               | Luva verde                       | none
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines(), ids=str.strip)
def test_name_is_found_exactly_nearly_or_not_at_all(case):
    query, name, expected = (cell.strip() for cell in case.split("|"))
    assert finding(query, name) == expected


def test_any_name_finds_itself_with_expressions_that_oracle_takes():
    draw = random.Random(1)
    parts = [*"abcsxm0125 ./,-$+%'(*\\[", "kg", "ss", "cimento", "oes", " 50 ", " x "]
    for _ in range(500):
        name = "luva " + "".join(draw.choices(parts, k=draw.randint(1, 30)))
        for search in searches_for(name):
            for term in search.terms:
                assert all(len(re.compile(one).pattern.encode()) < 512 for one in term.any_of)
    for _ in range(500):
        words = ["luva", "M8", "2,5mm", "3/4", "18 L", "d'água", "50kg", "anéis", "10x20", "A-12"]
        chosen = draw.sample(words, k=4)
        assert finding(" ".join(draw.sample(chosen, k=3)), " ".join(chosen)) == "exact", chosen
