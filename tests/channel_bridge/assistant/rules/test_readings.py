"""The reader alone, on the messages of readings.yaml."""

from pathlib import Path

import pytest

from shared.documents import read_document
from tests.support.reading import in_short, open_reader, read

READINGS = read_document(Path(__file__).with_name("readings.yaml"))


@pytest.mark.parametrize("trade", READINGS)
def test_each_message_is_read_as_its_call(trade):
    reader = open_reader(trade)
    found = {
        messages: "; ".join(map(in_short, read(reader, *messages.split(" > "))))
        for messages in READINGS[trade]
    }
    assert found == READINGS[trade]
