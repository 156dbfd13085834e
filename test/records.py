"""EEPROM records, from docs/formats.md."""

import hashlib
import struct

KEY, SEED, IDENTITY, COUNTERS, SESSION = range(1, 6)


def blank_slot(payload_bytes):
    return b"\xff" * (payload_bytes + 24)


def record(kind, generation, payload):
    body = struct.pack("<BBHI", 1, kind, len(payload), generation) + payload
    return body + hashlib.sha256(body).digest()[:16]


def fresh_ring(kind, payload, slots):
    return record(kind, 1, payload) + blank_slot(len(payload)) * (slots - 1)
