"""Writing files whole, privately if they are secret, and over nothing by accident."""

import os
import tempfile
from pathlib import Path

from .errors import Error


def check_free(path: Path, force: bool) -> None:
    if not path.parent.is_dir():
        raise Error(f"{path}: there is no folder {path.parent}")
    if path.exists() and not path.is_file():
        raise Error(f"{path} is not a regular file")
    if os.path.lexists(path) and not force:
        raise Error(f"{path} exists; --force overwrites it")


def check_distinct(*paths: Path) -> None:
    if len({path.resolve() for path in paths}) < len(paths):
        raise Error(f"{' and '.join(map(str, paths))} must be different files")


def write(path: Path, content: bytes, secret: bool, force: bool) -> None:
    """A crash leaves the old file or the new one."""
    check_free(path, force)
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        if not secret:
            umask = os.umask(0o077)
            os.umask(umask)
            os.chmod(temporary, 0o666 & ~umask)
        if not force:
            path.touch(0o600, exist_ok=False)  # claims the name, should another writer race us
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)
