"""Undoes the ways that people write bytes down: hex, base64 and PEM, in UTF-8 or UTF-16."""

import base64
import codecs
import re
import string

from .errors import BadKey

ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be")
INVISIBLE = re.compile(r"[\s\ufeff\u200b\x1a]")
BEGIN = re.compile(r"-+\s*BEGIN [^-\n]*-+", re.IGNORECASE)
END = re.compile(r"-+\s*END [^-\n]*-+", re.IGNORECASE)


def _as_text(data: bytes) -> str | None:
    """None for binary data. A key's raw bytes are never nearly all printable."""
    for encoding in ENCODINGS:
        # An incremental decoder leaves out a last letter that was cut in half.
        text = codecs.getincrementaldecoder(encoding)(errors="replace").decode(data)
        visible = INVISIBLE.sub("", text)
        if visible and sum(" " < letter <= "~" for letter in visible) >= 0.9 * len(visible):
            return text
    return None


def _from_hex(digits: str) -> bytes:
    if stray := re.search(r"[^0-9a-f]", digits, re.IGNORECASE | re.ASCII):
        raise BadKey(f"the key is damaged: its hex holds {stray[0]!r}")
    if len(digits) % 2:
        raise BadKey("the key is cut short: its hex has an odd number of digits")
    return bytes.fromhex(digits)


def _from_base64(letters: str) -> bytes:
    letters = letters.rstrip("=").translate(str.maketrans("-_", "+/"))
    if stray := re.search(r"[^A-Za-z0-9+/]", letters):
        raise BadKey(
            f"the key is damaged: it is not raw, hex, base64 or PEM, and holds {stray[0]!r}"
        )
    if len(letters) % 4 == 1:
        raise BadKey("the key is cut short: its base64 ends in the middle of a byte")
    return base64.b64decode(letters + "=" * (-len(letters) % 4))


def _pem_body(text: str) -> str:
    blocks = BEGIN.split(text)[1:]
    if len(blocks) > 1:
        raise BadKey(f"the file holds {len(blocks)} PEM blocks; keep only the key")
    body, *after = END.split(blocks[0])
    if not after:
        raise BadKey("the key is cut short: its PEM has no END line")
    return body


def decode(data: bytes) -> bytes:
    """The bytes that a file stands for."""
    text = _as_text(data) if data.strip() else ""
    if text is None:
        return data
    if BEGIN.search(text):
        return _from_base64(INVISIBLE.sub("", _pem_body(text)))
    digits = INVISIBLE.sub("", re.sub(r"\b0[xX]|[:,-]", "", text))
    if sum(letter in string.hexdigits for letter in digits) >= 0.9 * len(digits):
        return _from_hex(digits)
    return _from_base64(INVISIBLE.sub("", text))
