"""One pass through each part of the library, for test_builds.py to repeat on many builds.

Each takes a chip, where keys lie, and whether to run every vector.
"""

import functools

from support import check_valid_case

from ntru8_sim.api import BAD_CIPHERTEXT, BAD_KEY, EESS_SETS, OK, RANDOM_FAILED, Eess, vectors


def eess(name, chip, memory, whole):
    scheme, listed, cut = Eess(chip, name, memory), vectors(name), None if whole else 1
    keys = listed["keys"][0]
    for case in listed["valid"][::-1][:cut]:
        check_valid_case(scheme, case)
    for case in listed["invalid"][:cut]:
        assert scheme.decrypt(case["ciphertext"], keys["secret_key"]) == (BAD_CIPHERTEXT, b"")
    for case in listed["bad_public_keys"]:
        assert scheme.encrypt(b"", case["public_key"], b"")[0] == BAD_KEY
    for case in listed["bad_secret_keys"][:cut]:
        assert scheme.decrypt(listed["valid"][0]["ciphertext"], case["secret_key"])[0] == BAD_KEY
    for pair in listed["keys"][:cut]:
        assert scheme.keypair(pair["random"]) == (OK, pair["secret_key"])
    assert scheme.keypair(keys["random"][:-1])[0] == RANDOM_FAILED
    assert scheme.encrypt(b"a", keys["public_key"], b"")[0] == RANDOM_FAILED
    assert scheme.public_key(keys["secret_key"]) == (OK, keys["public_key"])
    assert scheme.check_public_key(keys["public_key"]) == OK
    assert scheme.check_secret_key(keys["secret_key"]) == OK


def store(chip, memory, whole):
    for keys in vectors("ees443ep1")["keys"][:2]:
        chip.release()
        key, handle, work = chip.buffer(keys["secret_key"], True), chip.buffer(7), chip.buffer(320)
        assert chip.public_call("ntru8_store_key", 0, key, key.length, work=work) == OK
        assert chip.public_call("ntru8_load_key", handle, 0, key.length, work=work) == OK
        assert bytes(chip.eeprom[int.from_bytes(chip.read(handle)[:2], "little") :]).startswith(
            keys["secret_key"]
        )


EXERCISES = {name: functools.partial(eess, name) for name in EESS_SETS} | {"store": store}
