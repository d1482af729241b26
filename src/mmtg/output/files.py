"""Writing files so that all of them change, whole, or none does."""

import errno
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .record import RECORDS, digests, dump_record, parse_record

Inputs = Iterable[str | Path | None]
_UNWRITABLE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR, errno.EBUSY)
# How safetensors, tokenizers and torch report a failed write. None of them raises an `OSError`.
_FAILED_WRITE = re.compile(r"os error \d+|failed writing|unexpected pos|iostream error")


def _check(paths: Sequence[Path], overwrite: bool, inputs: Inputs = ()) -> None:
    """A single file keeps no record of who wrote it, so one that exists is replaced only with `overwrite`."""
    existing, given = [path for path in paths if path.exists()], resolved(inputs)
    for path in existing:
        if path.is_dir() or any(path.resolve().is_relative_to(one) for one in given):
            raise FileExistsError(f"{path} is a folder, or this command's own input. Choose another name.")
        if os.path.ismount(path):
            raise FileExistsError(f"{path} is a mount point, which cannot be replaced. Mount its folder instead.")
    if existing and not overwrite:
        raise FileExistsError(f"{existing[0]} exists. Choose another name, or give --overwrite.")


@contextmanager
def new_files(paths: Sequence[Path], overwrite: bool, inputs: Inputs = ()) -> Iterator[list[Path]]:
    """Yields where to write files of one folder. They take their places if the block ends well."""
    _check(paths, overwrite, inputs)
    with explained(paths[0]):
        paths[0].parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".mmtg-", dir=paths[0].parent) as scratch:
            drafts = [Path(scratch, path.name) for path in paths]
            yield drafts
            _check(paths, overwrite)
            # The last move is atomic, so it needs no copy to go back to.
            aside = [(path, Path(scratch, "old", path.name)) for path in paths[:-1] if path.exists()]
            move_all([*aside, *zip(drafts, paths)])


def amend(path: Path, text: str) -> None:
    """Put in a file's place a text that adds to it. If the file was mmtg's own, it stays so."""
    before = digests(path) if path.is_file() else []
    with new_files([path], overwrite=True) as (draft,):
        draft.write_text(text, encoding="utf-8")
    for record_file in path.parent.glob(RECORDS):
        record = parse_record(record_file.read_bytes(), record_file)
        if set(before) & set(record.get(path.name, ())):
            with new_files([record_file], overwrite=True) as (draft,):
                draft.write_bytes(dump_record(record | {path.name: digests(path)}))


def move_all(moves: Iterable[tuple[Path, Path]]) -> None:
    """Make every move, or else undo those that were made."""
    with ExitStack() as undo:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
            undo.callback(shutil.move, target, source)
        undo.pop_all()


def resolved(inputs: Inputs) -> list[Path]:
    return [Path(one).resolve() for one in inputs if one]


@contextmanager
def explained(out: Path) -> Iterator[None]:
    """Turn a failed write, whichever library met it, into one line."""
    try:
        yield
    except Exception as error:
        if not (error.errno in _UNWRITABLE if isinstance(error, OSError) else _FAILED_WRITE.search(str(error))):
            raise
        raise OSError(f"{out} could not be written ({error}). Check the free space and the permissions.") from error
