"""Writing a folder so that it is either the old one or the new one, whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout


def check_replaceable(out: Path, marker: str) -> None:
    """Refuse anything but a new path, an empty folder, or an earlier result, which is known by its `marker` file."""
    if out.exists() and not (out.is_dir() and ((out / marker).is_file() or not any(out.iterdir()))):
        raise FileExistsError(f"{out}: this exists and holds something else. Choose a new or empty folder.")


@contextmanager
def staged(out: Path, marker: str, owned: tuple[str, ...]) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `out` if the block ends well.

    Entries of the old folder that match no pattern in `owned`, such as `.git` or a user's notes, are carried over.
    """
    check_replaceable(out, marker)
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    new, old, lock_file = (out.with_name(f".{out.name}.{suffix}") for suffix in ("new", "old", "lock"))
    try:
        lock = FileLock(lock_file).acquire(blocking=False)
    except Timeout:
        raise OSError(f"{out}: another process is writing this folder. Wait for it to end.") from None
    with lock:
        try:
            _settle(out, old, owned)
            shutil.rmtree(new, ignore_errors=True)
            new.mkdir()
            yield new
            if out.exists():
                out.rename(old)
            new.rename(out)
        finally:
            _settle(out, old, owned)
            shutil.rmtree(new, ignore_errors=True)
            lock_file.unlink(missing_ok=True)


def _settle(out: Path, old: Path, owned: tuple[str, ...]) -> None:
    """Finish or undo a swap, which a killed process may have left half done."""
    if old.exists() and not out.exists():
        old.rename(out)
    elif old.exists():
        for entry in old.iterdir():
            if not any(map(entry.match, owned)) and not (out / entry.name).exists():
                entry.rename(out / entry.name)
        shutil.rmtree(old)
