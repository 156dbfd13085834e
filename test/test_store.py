"""Keys in EEPROM, under power cuts, damage and wear."""

import random

import pytest
from records import KEY, blank_slot, record
from support import each_eess_set, effort, first_keys

from ntru8_sim.api import BAD_ARGUMENT, BAD_KEY, NO_RECORD, OK, STORAGE_FAILED, Eess, vectors
from ntru8_sim.chip import Chip
from ntru8_sim.machine import EEPROM_WRITE_CYCLES, PowerCut

ADDRESS = 250
OLD, NEW, THIRD = (keys["secret_key"] for keys in vectors("ees443ep1")["keys"])


def store(chip, key, address=ADDRESS):
    chip.release()
    source = chip.buffer(key, secret=True, writable=False)
    return chip.public_call("ntru8_store_key", address, source, len(key), work=chip.buffer(320))


def load_handle(chip, length, address=ADDRESS):
    chip.release()
    handle = chip.buffer(7)
    return chip.public_call(
        "ntru8_load_key", handle, address, length, work=chip.buffer(320)
    ), handle


def load(chip, length=665, address=ADDRESS):
    """The key, or the error."""
    status, handle = load_handle(chip, length, address)
    fields = chip.read(handle)
    if status != OK:
        assert not any(fields)
        return status
    return bytes(chip.eeprom[int.from_bytes(fields[:2], "little") :][:length])


@each_eess_set
def test_stored_key_decrypts_through_its_handle(chip, name):
    scheme, case = Eess(chip, name), vectors(name)["valid"][3]
    key = vectors(name)["keys"][case["key"]]["secret_key"]
    assert store(chip, key) == OK
    status, handle = load_handle(chip, len(key))
    out, length, sealed = (
        chip.buffer(scheme.max_message),
        chip.buffer(2),
        chip.buffer(case["ciphertext"]),
    )
    work = chip.buffer(scheme.work_bytes("decrypt"))
    opened = chip.public_call(
        f"ntru8_{name}_decrypt", out, length, sealed, sealed.length, handle, work=work
    )
    assert status == opened == OK
    assert chip.read(out).startswith(case["message"])


def test_format_and_extent(chip):
    for generation, key in enumerate((OLD, NEW, THIRD), 1):
        assert store(chip, key) == OK
        slots = [record(KEY, generation, key), blank_slot(len(key))]
        image = b"".join(slots if generation % 2 else reversed(slots))
        assert bytes(chip.eeprom) == (b"\xff" * ADDRESS + image).ljust(4096, b"\xff")


@pytest.mark.parametrize("in_flight", [pytest.param("erased", marks=pytest.mark.long), "garbage"])
def test_power_cut_at_every_write(in_flight):
    chip, rng = Chip(taint=False), random.Random(4)
    store(chip, OLD)
    before = bytes(chip.eeprom)
    store(chip, NEW)
    writes, found = chip.state.eeprom_writes, []
    for write in range(1, writes + 1):
        chip.eeprom[:] = before
        chip.cut_power_at(write, 0xFF if in_flight == "erased" else rng.randrange(256))
        with pytest.raises(PowerCut):
            store(chip, NEW)
        chip.power_up()
        found.append(load(chip))
        if write % effort(16, 1) == 0:  # the next replacement clears up what this one left
            assert store(chip, THIRD) == OK
            assert load(chip) == THIRD
            assert blank_slot(len(NEW)) in bytes(chip.eeprom[ADDRESS:][: 2 * (len(NEW) + 24)])
    olds = found.count(OLD)
    assert writes == 2 * (len(NEW) + 24)
    assert 0 < olds < writes and found == [OLD] * olds + [NEW] * (writes - olds)


def test_damage_to_any_byte_never_gives_an_older_key():
    chip, rng = Chip(taint=False), random.Random(5)
    store(chip, OLD)
    store(chip, NEW)
    slot = len(NEW) + 24
    for place in range(2 * slot):
        change = rng.randrange(1, 256)
        chip.eeprom[ADDRESS + place] ^= change
        assert load(chip) == (NEW if place < slot else NO_RECORD)
        chip.eeprom[ADDRESS + place] ^= change


def test_worn_cell_keeps_the_old_key(chip):
    store(chip, OLD)
    before = bytes(chip.eeprom)
    chip.state.eeprom_stuck[ADDRESS + len(OLD) + 24 + 8] = 0xFF
    assert store(chip, NEW) == STORAGE_FAILED
    assert bytes(chip.eeprom) == before


def test_bad_input_loses_nothing(chip):
    assert load(chip) == NO_RECORD
    store(chip, OLD)
    before, last = bytes(chip.eeprom), 4096 - 2 * (len(NEW) + 24)
    assert store(chip, bytes(len(OLD))) == BAD_KEY
    for key, address in ((b"", ADDRESS), (NEW, last + 1), (NEW, 0xFFF0)):
        assert store(chip, key, address) == BAD_ARGUMENT
    assert load(chip, 0xFFF0) == load(chip, address=last + 1) == BAD_ARGUMENT
    assert load(chip, len(first_keys("ees587ep1")[1])) == NO_RECORD
    assert bytes(chip.eeprom) == before
    assert store(chip, NEW, last) == OK


def test_waits_for_slow_writes_with_interrupts_on(chip):
    chip.state.eeprom_write_cycles = EEPROM_WRITE_CYCLES
    chip.state.track_taint = False
    chip.start_timer(311)
    assert store(chip, OLD[:40]) == OK
    assert chip.cycles > 64 * EEPROM_WRITE_CYCLES
    assert chip.state.longest_interrupts_off <= 8
    assert load(chip, 40) == OLD[:40]


def test_on_the_host_a_buffer_stands_for_the_eeprom(host):
    eeprom = host.buffer(2 * blank_slot(len(NEW)))
    for key in (OLD, NEW):
        source, work = host.buffer(key), host.buffer(320)
        assert host.public_call("ntru8_store_key", eeprom, source, len(key), work=work) == OK
    assert host.read(eeprom) == blank_slot(len(NEW)) + record(KEY, 2, NEW)
