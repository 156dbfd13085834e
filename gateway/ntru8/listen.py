"""From a serial line to JSON lines."""

import json
import re
from typing import NoReturn, TextIO

import serial

from . import slip
from .errors import Error
from .gateway import Gateway, Reading, log

# The sensor example says so in the clear when it cannot send.
NODE_ERROR = re.compile(rb"ntru8 error (\d)")
HINTS = {b"5": ": its EEPROM is blank or damaged, so provision it again"}


def to_json(reading: Reading) -> str:
    try:
        text = reading.data.decode()
    except UnicodeDecodeError:
        text = None
    return json.dumps(
        {
            "node": reading.node,
            "name": reading.name,
            "session": reading.session,
            "sequence": reading.sequence,
            "received": reading.received,
            "hex": reading.data.hex(),
            "text": text,
        }
    )


def _print_readings(gateway: Gateway, out: TextIO) -> None:
    for reading in gateway.readings():
        out.write(to_json(reading) + "\n")
        out.flush()


def listen(gateway: Gateway, port: str, baud: int, out: TextIO) -> NoReturn:
    """Runs until the port fails. It first prints what a crash left unprinted."""
    _print_readings(gateway, out)
    decoder = slip.Decoder()
    try:
        line = serial.serial_for_url(port, baudrate=baud)
    except (OSError, ValueError) as error:
        raise Error(f"cannot open {port}: {error}") from None
    with line:
        log.info("listening on %s", port)
        while True:
            try:
                data = line.read(max(1, line.in_waiting))
            except OSError as error:
                raise Error(f"lost {port}: {error}") from None
            for frame in decoder.feed(data):
                if report := NODE_ERROR.fullmatch(frame):
                    log.warning(
                        "a node reports error %s%s", int(report[1]), HINTS.get(report[1], "")
                    )
                gateway.receive(frame)
                _print_readings(gateway, out)
