"""The receiving end of the channel."""

import logging
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timezone

from . import wire
from .database import Database
from .errors import BadCiphertext, BadKey
from .keyfiles import FileName
from .keys import SecretKey

WINDOW = 1024  # sequence numbers; a node skips up to 255 at each reset
EARLY_PER_NODE = 128
EARLY_IN_ALL = 16384

log = logging.getLogger("ntru8")


@dataclass(frozen=True)
class Reading:
    """Node, session and sequence number name a reading, until the node is enrolled anew."""

    node: int
    name: str | None
    session: int
    sequence: int
    data: bytes
    received: str  # ISO 8601, UTC


def _bits(blob: bytes) -> int:
    return int.from_bytes(blob, "little")


def _blob(bits: int) -> bytes:
    return bits.to_bytes((bits.bit_length() + 7) // 8, "little")


class Gateway:
    """Give it frames with receive(), and take what it accepted from readings()."""

    def __init__(self, database: FileName, key: SecretKey) -> None:
        if key.parameters.is_kem:
            raise BadKey(f"the channel runs on the EESS#1 sets, not on {key.parameters.name}")
        self._key = key
        self._database = Database(database)

    def __enter__(self) -> "Gateway":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def receive(self, data: bytes) -> None:
        """Takes one frame, in one transaction. Noise, forgeries and replays are dropped."""
        frame = wire.parse(data)
        if frame is None:
            return
        with self._database.transaction() as sql:
            query = "SELECT psk, session FROM nodes WHERE node = ? AND psk IS NOT NULL"
            node = sql.execute(query, (frame.node,)).fetchone()
            if node is None:
                log.debug("node %d is not enrolled, or is revoked", frame.node)
                return
            psk, session = node
            if frame.session > session and frame.kind == wire.PIECE:
                self._take_piece(sql, frame, psk)
            elif frame.session > session:
                _keep_early(sql, frame)
            elif frame.kind == wire.PACKET:
                _take_packet(sql, frame)

    def readings(self) -> Iterator[Reading]:
        """Yields accepted readings, oldest first. Each is forgotten only when the next is asked
        for, so one that a crash interrupts comes again."""
        query = "SELECT id, node, name, session, sequence, data, received FROM readings ORDER BY id"
        while True:
            with self._database.transaction() as sql:
                row = sql.execute(query + " LIMIT 1").fetchone()
            if row is None:
                return
            yield Reading(*row[1:])
            with self._database.transaction() as sql:
                sql.execute("DELETE FROM readings WHERE id = ?", row[:1])

    def _take_piece(self, sql: sqlite3.Connection, piece: wire.Frame, psk: bytes) -> None:
        length, end = self._key.parameters.ciphertext_bytes, piece.position + len(piece.body)
        if not wire.piece_is_authentic(piece, psk):
            log.debug("node %d: dropped a piece that is not authentic", piece.node)
            return
        if end > length:
            log.warning("node %d uses another parameter set than this gateway's key", piece.node)
            return
        query = "SELECT session, content, filled FROM openings WHERE node = ?"
        session, content, filled = sql.execute(query, (piece.node,)).fetchone() or (0, b"", b"")
        if piece.session < session:
            return
        if piece.session > session or len(content) != length:
            content, filled = bytes(length), b""
        content = content[: piece.position] + piece.body + content[end:]
        filled = _bits(filled) | (1 << end) - (1 << piece.position)
        if filled != (1 << length) - 1:
            row = (piece.node, piece.session, content, _blob(filled))
            sql.execute("REPLACE INTO openings VALUES (?, ?, ?, ?)", row)
            return
        sql.execute("DELETE FROM openings WHERE node = ?", (piece.node,))
        try:
            keys = wire.session_keys(content, self._key, piece.node, piece.session, psk)
        except BadCiphertext:
            log.warning("node %d encrypts to another key than this gateway's", piece.node)
            return
        _begin_session(sql, piece.node, piece.session, keys)


def _begin_session(sql: sqlite3.Connection, node: int, session: int, keys: bytes) -> None:
    update = "UPDATE nodes SET session = ?, keys = ?, highest = -1, seen = x'' WHERE node = ?"
    sql.execute(update, (session, keys, node))
    log.info("node %d opened session %d", node, session)
    early = sql.execute("SELECT frame FROM early WHERE node = ? ORDER BY id", (node,)).fetchall()
    sql.execute("DELETE FROM early WHERE node = ?", (node,))
    for (data,) in early:
        if packet := wire.parse(data):
            _take_packet(sql, packet)


def _keep_early(sql: sqlite3.Connection, packet: wire.Frame) -> None:
    """Nothing vouches for these yet, so only the newest are kept."""
    node = packet.node
    if not sql.execute("SELECT 1 FROM early WHERE node = ?", (node,)).fetchone():
        log.info("node %d: holding packets until their opening comes", node)
    added = sql.execute("INSERT INTO early (node, frame) VALUES (?, ?)", (node, bytes(packet)))
    sql.execute("DELETE FROM early WHERE id <= ? - ?", (added.lastrowid, EARLY_IN_ALL))
    surplus = "SELECT id FROM early WHERE node = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
    sql.execute(f"DELETE FROM early WHERE id IN ({surplus})", (node, EARLY_PER_NODE))


def _take_packet(sql: sqlite3.Connection, packet: wire.Frame) -> None:
    query = "SELECT name, session, keys, highest, seen FROM nodes WHERE node = ?"
    name, session, keys, highest, seen_blob = sql.execute(query, (packet.node,)).fetchone()
    sequence, seen = packet.position, _bits(seen_blob)
    age = highest - sequence
    if packet.session != session or keys is None or sequence >= wire.SESSION_PACKETS:
        log.debug("node %d: dropped a packet of another session", packet.node)
    elif age >= WINDOW or (age >= 0 and seen >> age & 1):
        log.debug("node %d: dropped packet %d as a replay", packet.node, sequence)
    elif (data := wire.open_packet(packet, keys)) is None:
        log.debug("node %d: dropped a packet that is not authentic", packet.node)
    else:
        seen = seen | 1 << age if age >= 0 else (seen << min(-age, WINDOW) | 1) % (1 << WINDOW)
        window = (max(highest, sequence), _blob(seen), packet.node)
        sql.execute("UPDATE nodes SET highest = ?, seen = ? WHERE node = ?", window)
        now = datetime.now(timezone.utc).isoformat(timespec="milliseconds")
        row = (packet.node, name, session, sequence, data, now)
        sql.execute("INSERT INTO readings VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)
