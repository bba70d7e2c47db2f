"""The server's side of TDS 7.4, SQL Server's protocol: packets, requests and tokens."""

import io
import ssl
import struct
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

BATCH, CALL, REPLY, CANCEL, LOGIN, PRELOGIN = 0x01, 0x03, 0x04, 0x06, 0x10, 0x12
DONE, DONE_PROC, DONE_IN_PROC = 0xFD, 0xFE, 0xFF
MORE, FAILED, COUNTED, CANCELLED = 0x01, 0x02, 0x10, 0x20
ENCRYPTED, NOT_ENCRYPTED = 1, 2
PREPARE_AND_RUN, UNPREPARE = 13, 15

_PACKET = 4096
_LATIN1_GENERAL = bytes.fromhex("0904D00000")
_MAX = 0xFFFF


class Link:
    """Messages over a socket. TLS is agreed inside packets, and then carries them."""

    def __init__(self, reader, writer):
        self._reader = reader
        self._writer = writer
        self._tls = None
        self._incoming = ssl.MemoryBIO()
        self._outgoing = ssl.MemoryBIO()

    async def receive(self):
        payload = b""
        while True:
            kind, status, length = struct.unpack(">BBH4x", await self._read(8))
            payload += await self._read(length - 8)
            if status & 1:
                return kind, payload

    async def send(self, payload, *, kind=REPLY, is_whole=True):
        pieces = [payload[at : at + _PACKET - 8] for at in range(0, len(payload), _PACKET - 8)]
        for number, piece in enumerate(pieces, 1):
            is_last = is_whole and number == len(pieces)
            packet = struct.pack(">BBH4x", kind, is_last, len(piece) + 8) + piece
            if self._tls:
                self._tls.write(packet)
                packet = self._outgoing.read()
            self._writer.write(packet)
        await self._writer.drain()

    async def start_tls(self, context):
        tls = context.wrap_bio(self._incoming, self._outgoing, server_side=True)
        is_agreed = False
        while not is_agreed:
            self._incoming.write((await self.receive())[1])
            try:
                tls.do_handshake()
                is_agreed = True
            except ssl.SSLWantReadError:
                pass
            await self.send(self._outgoing.read(), kind=PRELOGIN)
        self._tls = tls

    async def _read(self, count):
        if self._tls is None:
            return await self._reader.readexactly(count)
        data = b""
        while len(data) < count:
            try:
                data += self._tls.read(count - len(data))
            except ssl.SSLWantReadError:
                arrived = await self._reader.read(65536)
                if not arrived:
                    raise EOFError from None
                self._incoming.write(arrived)
        return data


def wants_encryption(prelogin):
    for option, offset, _ in struct.iter_unpack(">BHH", prelogin[:25]):
        if option == 1:
            return bool(prelogin[offset] & 1)
    return False


def prelogin_reply(encryption):
    options = [bytes([15, 0, 0, 0, 0, 0]), bytes([encryption]), b"\0", b"", b"\0"]
    table = b""
    offset = 5 * len(options) + 1
    for number, value in enumerate(options):
        table += struct.pack(">BHH", number, offset, len(value))
        offset += len(value)
    return table + b"\xff" + b"".join(options)


@dataclass(frozen=True)
class Login:
    user: str
    password: str
    database: str
    application: str
    is_read_only: bool


def read_login(payload):
    def field(position):
        offset, length = struct.unpack_from("<HH", payload, position)
        return payload[offset : offset + 2 * length]

    swapped = [byte ^ 0xA5 for byte in field(44)]
    password = bytes((byte << 4 | byte >> 4) & 0xFF for byte in swapped)
    texts = [each.decode("utf-16-le") for each in (field(40), password, field(68), field(48))]
    return Login(*texts, is_read_only=bool(payload[26] & 0x20))


def login_reply(database):
    acknowledged = b"\x01\x74\0\0\x04" + _name("Microsoft SQL Server") + bytes([15, 0, 0, 0])
    return b"".join(
        [
            _change(1, _name(database) + _name("master")),
            _change(7, b"\x05" + _LATIN1_GENERAL + b"\0"),
            _sized(0xAD, acknowledged),
            _change(4, _name(str(_PACKET)) * 2),
            done(),
        ]
    )


def read_batch(payload):
    return _after_headers(payload).read().decode("utf-16-le")


def read_call(payload):
    """The procedure's name or number, and its arguments."""
    data = _after_headers(payload)
    length = _number(data, 2)
    procedure = _number(data, 2) if length == _MAX else data.read(2 * length).decode("utf-16-le")
    data.read(2)
    arguments = []
    while name_length := data.read(1):
        data.read(2 * name_length[0] + 1)
        arguments.append(_read_value(data))
    return procedure, arguments


def _after_headers(payload):
    data = io.BytesIO(payload)
    data.seek(_number(data, 4))
    return data


def _number(data, size):
    return int.from_bytes(data.read(size), "little")


def _read_value(data):
    type_ = _number(data, 1)
    if type_ in (0xA7, 0xE7):
        raw = _read_text(data)
        return None if raw is None else raw.decode("cp1252" if type_ == 0xA7 else "utf-16-le")
    scale = None if type_ == 0x28 else _number(data, 1)
    raw = data.read(_number(data, 1))
    if not raw:
        return None
    match type_:
        case 0x26:
            return int.from_bytes(raw, "little", signed=len(raw) > 1)
        case 0x68:
            return bool(raw[0])
        case 0x6D:
            return struct.unpack("<d", raw)[0]
        case 0x28:
            return date.fromordinal(int.from_bytes(raw, "little") + 1)
        case 0x2A:
            day = datetime.fromordinal(int.from_bytes(raw[-3:], "little") + 1)
            ticks = int.from_bytes(raw[:-3], "little")
            return day + timedelta(microseconds=ticks * 10**6 // 10**scale)
    raise NotImplementedError(f"an argument of the type {type_:#x}")


def _read_text(data):
    size = _number(data, 2)
    data.read(len(_LATIN1_GENERAL))
    if size != _MAX:
        length = _number(data, 2)
        return None if length == _MAX else data.read(length)
    if _number(data, 8) == 2**64 - 1:
        return None
    raw = b""
    while length := _number(data, 4):
        raw += data.read(length)
    return raw


def done(token=DONE, status=0, count=0):
    return struct.pack("<BHHQ", token, status, 0xC1 if status & COUNTED else 0, count)


def procedure_end(status=0, *, handle=None):
    """`handle` is that of the statement that the call prepared."""
    returned = b""
    if handle:
        returned = b"\xac" + struct.pack("<HBBIH", 0, 0, 1, 0, 0)
        returned += b"\x26\x04\x04" + struct.pack("<i", handle)
    return b"\x79\0\0\0\0" + returned + done(DONE_PROC, status)


def error(number, message):
    text = message.encode("utf-16-le")[:4000]
    body = struct.pack("<IBBH", number, 1, 16, len(text) // 2) + text
    return _sized(0xAA, body + _name("stand-in") + _name("") + struct.pack("<I", 1))


def result(columns, rows):
    """The tokens that describe and carry rows. `columns` are names with PostgreSQL's types."""
    types = [_type(type_, [row[at] for row in rows]) for at, (_, type_) in enumerate(columns)]
    described = b"\x81" + struct.pack("<H", len(columns))
    for (name, _), (info, _) in zip(columns, types, strict=True):
        described += struct.pack("<IH", 0, 1) + info + _name(name)
    yield described
    for row in rows:
        yield b"\xd1" + b"".join(write(cell) for cell, (_, write) in zip(row, types, strict=True))


def _type(name, values):
    """Its description, and the function that writes a value of it."""
    values = [each for each in values if each is not None]
    if name in _FIXED:
        info, write = _FIXED[name]
        return info, _with_length(write)
    if name == "numeric":
        scale = min(max((-each.as_tuple().exponent for each in values), default=0), 12)
        return bytes([0x6A, 17, 38, scale]), _with_length(lambda each: _decimal(each, scale))
    if name == "bytea":
        return _variable(b"\xa5", b"", bytes, values)
    if all(each == each.encode("cp1252", "replace").decode("cp1252") for each in values):
        return _variable(b"\xa7", _LATIN1_GENERAL, lambda each: each.encode("cp1252"), values)
    return _variable(b"\xe7", _LATIN1_GENERAL, lambda each: each.encode("utf-16-le"), values)


def _with_length(write):
    def written(value):
        raw = b"" if value is None else write(value)
        return bytes([len(raw)]) + raw

    return written


def _variable(type_, collation, encode, values):
    def short(value):
        if value is None:
            return struct.pack("<H", _MAX)
        return struct.pack("<H", len(encode(value))) + encode(value)

    def in_parts(value):
        if value is None:
            return b"\xff" * 8
        raw = encode(value)
        part = struct.pack("<I", len(raw)) + raw if raw else b""
        return struct.pack("<Q", len(raw)) + part + b"\0" * 4

    is_long = any(len(encode(each)) > 8000 for each in values)
    info = type_ + struct.pack("<H", _MAX if is_long else 8000) + collation
    return info, in_parts if is_long else short


def _decimal(value, scale):
    top, bottom = abs(value).as_integer_ratio() if value.is_finite() else (0, 1)
    digits = (2 * top * 10**scale + bottom) // (2 * bottom)
    return bytes([value >= Decimal(0)]) + digits.to_bytes(16, "little")


def _day(value):
    return (value.toordinal() - 1).to_bytes(3, "little")


def _clock(value):
    since_midnight = datetime.combine(date.min, value) - datetime.min
    return (since_midnight // timedelta(microseconds=1)).to_bytes(5, "little")


def _moment(value):
    return _clock(value.time()) + _day(value)


def _zoned(value):
    return _moment(value.astimezone(UTC)) + struct.pack("<h", 0)


_FIXED = {
    "bool": (b"\x68\x01", struct.Struct("?").pack),
    "int2": (b"\x26\x02", struct.Struct("<h").pack),
    "int4": (b"\x26\x04", struct.Struct("<i").pack),
    "int8": (b"\x26\x08", struct.Struct("<q").pack),
    "float4": (b"\x6d\x04", struct.Struct("<f").pack),
    "float8": (b"\x6d\x08", struct.Struct("<d").pack),
    "uuid": (b"\x24\x10", lambda value: value.bytes_le),
    "date": (b"\x28", _day),
    "time": (b"\x29\x06", _clock),
    "timestamp": (b"\x2a\x06", _moment),
    "timestamptz": (b"\x2b\x06", _zoned),
}


def _name(text):
    raw = text.encode("utf-16-le")
    return bytes([len(raw) // 2]) + raw


def _sized(token, body):
    return struct.pack("<BH", token, len(body)) + body


def _change(kind, values):
    return _sized(0xE3, bytes([kind]) + values)
