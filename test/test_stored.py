"""What format version 1 left on a node and a gateway still opens. Its keys are test keys."""

import contextlib
import sqlite3

from support import first_keys

import ntru8
from ntru8_sim.api import OK
from ntru8_sim.build import ROOT
from ntru8_sim.node import Node

STORED = ROOT / "test/stored/1"
PUBLIC, SECRET = first_keys("ees443ep1")


def test_node_and_gateway_carry_on(chip, tmp_path):
    chip.write_eeprom(STORED / "eeprom.hex")
    with contextlib.closing(sqlite3.connect(tmp_path / "db")) as sql:
        sql.executescript((STORED / "gateway.sql").read_text())
    node = Node(chip, "ees443ep1", PUBLIC)
    assert node.boot() == OK
    with ntru8.Gateway(tmp_path / "db", ntru8.parse_key(SECRET)) as gateway:
        for frame in (bytes.fromhex((STORED / "packet.txt").read_text()), *node.send(b"after")):
            gateway.receive(frame)
        heard = [(r.name, r.session, r.sequence, r.data) for r in gateway.readings()]
    assert heard == [("seven", 1, 0, b"before"), ("seven", 1, 256, b"after")]


def test_stored_key_loads(chip):
    chip.write_eeprom(STORED / "eeprom.hex")
    handle, public_key = chip.buffer(7), chip.buffer(len(PUBLIC))
    assert chip.call("ntru8_load_key", handle, 2400, len(SECRET), chip.buffer(320)) == OK
    assert chip.call("ntru8_ees443ep1_public_key", public_key, handle) == OK
    assert chip.read(public_key) == PUBLIC
