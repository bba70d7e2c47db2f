import pytest
from cryptography.exceptions import InvalidTag

from shared.db.keyring import Keyring

KEYRING = Keyring(secret_key=b"secret", data_key=b"data")


def test_sealed_value_opens_only_for_its_tenant():
    sealed = KEYRING.seal({"texto": "pão"}, tenant_id="a")
    assert KEYRING.unseal(sealed, tenant_id="a") == {"texto": "pão"}
    with pytest.raises(InvalidTag):
        KEYRING.unseal(sealed, tenant_id="b")


def test_equal_values_cannot_be_told_from_their_stored_form():
    assert KEYRING.seal("x", tenant_id="a") != KEYRING.seal("x", tenant_id="a")
    assert KEYRING.fingerprint("x", tenant_id="a") != KEYRING.fingerprint("x", tenant_id="b")
