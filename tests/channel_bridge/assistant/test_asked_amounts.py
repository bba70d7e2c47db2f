import pytest

from channel_bridge.assistant.asked_amounts import opening_amount
from channel_bridge.language.words import split_words
from shared.wire import Vocabulary

VOCABULARY = Vocabulary(option_units=["parcelas"], other_amounts=["parcela", "parcelas", "ganho"])


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("quero um empréstimo de 5 mil", 5000),
        ("emprestimo de R$ 3.500 em 24 parcelas", 3500),
        ("tenho 67 anos e preciso pegar uns 8k de emprestmo", 8000),
        ("ganho 1.500 e queria um empréstimo de 4 mil com parcela de 200", 4000),
        ("quero um empréstimo com parcela de 300", None),
        ("empréstimo em 24 parcelas de 300", None),
        ("empréstimo de 300 por mês", None),
        ("empréstimo, 300 de parcela", None),
        ("quero um empréstimo e posso pagar 300", None),
        ("tenho um empréstimo de 5 mil", None),
        ("empréstimo de 3 ou 4 mil", None),
        ("empréstimo em 120 vezes", None),
    ],
)
def test_only_an_amount_that_is_plainly_asked_for_is_kept(text, amount):
    assert opening_amount(split_words(text), {"emprestimo"}, VOCABULARY) == amount
