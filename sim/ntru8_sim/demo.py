"""`make demo`: the main job, on the simulated chip."""

import os
import sys

from .api import BAD_CIPHERTEXT, EESS_SETS, OK, Eess
from .chip import Chip
from .machine import CLOCK_HZ


def main(name: str, message: bytes) -> None:
    if name not in EESS_SETS:
        sys.exit(f"SET is one of: {', '.join(EESS_SETS)}")
    chip = Chip()
    scheme = Eess(chip, name, "flash")
    if len(message) > scheme.max_message:
        sys.exit(f"MESSAGE has {len(message)} bytes, and {name} takes {scheme.max_message}.")

    def step(title: str, status: int, expected: int, detail: str) -> None:
        if status != expected:
            sys.exit(f"{title} gave result {status}")
        time = 1000 * chip.cycles / CLOCK_HZ
        print(f"{title:<10}{chip.cycles:>10,} cycles {time:>6.1f} ms  {detail}")

    print(f"{name} on a simulated ATmega1281 at 16 MHz")
    status, secret_key = scheme.keypair(os.urandom(128))
    step("Key pair", status, OK, f"made on the chip: a secret key of {len(secret_key)} bytes")
    _, public_key = scheme.public_key(secret_key)
    status, ciphertext = scheme.encrypt(message, public_key, os.urandom(13 * 32))
    step("Encrypt", status, OK, f"{len(ciphertext)} bytes: {ciphertext[:16].hex()}...")
    status, opened = scheme.decrypt(ciphertext, secret_key)
    step("Decrypt", status, OK, opened.decode(errors="backslashreplace"))
    status, _ = scheme.decrypt(bytes([ciphertext[0] ^ 1]) + ciphertext[1:], secret_key)
    step("Tampered", status, BAD_CIPHERTEXT, "refused: one bit was flipped")


if __name__ == "__main__":
    main(sys.argv[1], os.environb.get(b"DEMO_MESSAGE", b"temperature=21.5C humidity=48%"))
