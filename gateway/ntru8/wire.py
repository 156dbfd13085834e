"""The channel's frames and its key schedule, from the receiver's side. See docs/channel.md."""

import hmac
from dataclasses import dataclass

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from .errors import BadCiphertext
from .keys import SecretKey

PIECE, PACKET = 1, 2
TAG_BYTES = 16
KEY_BYTES, NONCE_BYTES = 32, 12
MAX_FRAME_BYTES = 255
SESSION_PACKETS = 2**20
HEADER_BYTES = {PIECE: 11, PACKET: 12}


@dataclass(frozen=True)
class Frame:
    """Nothing in it is authenticated yet."""

    kind: int
    node: int
    session: int
    position: int  # a piece's offset, or a packet's sequence number
    header: bytes
    body: bytes
    tag: bytes

    def __bytes__(self) -> bytes:
        return self.header + self.body + self.tag


def parse(data: bytes) -> Frame | None:
    header_bytes = HEADER_BYTES.get(data[0]) if data else None
    if header_bytes is None or not header_bytes + TAG_BYTES <= len(data) <= MAX_FRAME_BYTES:
        return None
    header = data[:header_bytes]
    node, session, position = (
        int.from_bytes(f, "big") for f in (header[1:5], header[5:9], header[9:])
    )
    body, tag = data[header_bytes:-TAG_BYTES], data[-TAG_BYTES:]
    return Frame(data[0], node, session, position, header, body, tag)


def _mac(key: bytes, message: bytes) -> bytes:
    return hmac.digest(key, message, "sha256")


def piece_is_authentic(piece: Frame, psk: bytes) -> bool:
    expected = _mac(_mac(b"ntru8 piece 1", psk), piece.header + piece.body)
    return hmac.compare_digest(expected[:TAG_BYTES], piece.tag)


def _extract(suite: bytes, salt: bytes, label: bytes, material: bytes) -> bytes:
    return _mac(salt, b"HPKE-v1" + suite + label + material)


def _expand(suite: bytes, key: bytes, label: bytes, info: bytes, length: int) -> bytes:
    labelled = length.to_bytes(2, "big") + b"HPKE-v1" + suite + label + info
    return _mac(key, labelled + b"\x01")[:length]


def session_keys(opening: bytes, key: SecretKey, node: int, session: int, psk: bytes) -> bytes:
    """HPKE's SetupPSKR. Returns the AEAD key and then the base nonce."""
    encrypted = key.decrypt(opening)
    if len(encrypted) != KEY_BYTES:
        raise BadCiphertext("the opening holds no 32-byte secret")
    kem_id = key.parameters.kem_id.to_bytes(2, "big")
    kem, suite = b"KEM" + kem_id, b"HPKE" + kem_id + b"\x00\x01\x00\x03"
    prk = _extract(kem, b"", b"eae_prk", encrypted)
    shared = _expand(kem, prk, b"shared_secret", opening + key.public_key().data, KEY_BYTES)
    context = (
        b"\x01"
        + _extract(suite, b"", b"psk_id_hash", node.to_bytes(4, "big"))
        + _extract(suite, b"", b"info_hash", b"ntru8 channel 1" + session.to_bytes(4, "big"))
    )
    secret = _extract(suite, shared, b"secret", psk)
    return _expand(suite, secret, b"key", context, KEY_BYTES) + _expand(
        suite, secret, b"base_nonce", context, NONCE_BYTES
    )


def open_packet(packet: Frame, keys: bytes) -> bytes | None:
    """The reading, or None for a packet that these keys did not seal."""
    nonce = (int.from_bytes(keys[KEY_BYTES:], "big") ^ packet.position).to_bytes(NONCE_BYTES, "big")
    try:
        cipher = ChaCha20Poly1305(keys[:KEY_BYTES])
        return cipher.decrypt(nonce, packet.body + packet.tag, packet.header)
    except InvalidTag:
        return None
