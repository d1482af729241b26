"""A command's output folder."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, count
from pathlib import Path

from filelock import FileLock, Timeout

from .files import Inputs, explained, move_all, resolved
from .record import Changes, Record, digests, dump_record, in_the_way, parse_record, plan_changes, record_name
from .unrecorded import unrecorded_files

logger = logging.getLogger(__name__)


class Output:
    """
    Args:
        path: A new or empty folder, or an earlier output of this kind. Other files in the latter are left alone.
        kind: `model`, `import`, `styler`, `space`, `dataset`, `report` or `run`. No kind replaces another's files.
        overwrite: Write into any folder, and replace the files that are in the way.
        inputs: What the command reads. Not even `overwrite` replaces these.
    """

    def __init__(self, path: Path, kind: str, overwrite: bool = False, inputs: Inputs = ()) -> None:
        self.path, self.kind, self.overwrite = path, kind, overwrite
        self.inputs = [one for one in resolved(inputs) if one.is_relative_to(path.resolve())]
        self.record_file, self.work = path / record_name(kind), path / ".mmtg-work"
        self.files: list[str] = []  # what was written, once it has been

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Check and lock the folder, and yield an empty one, whose files move in if the block ends well."""
        if self.path.exists() and not self.path.is_dir():
            raise FileExistsError(f"{self.path}: this is a file. Choose a new or empty folder.")
        with explained(self.path), ExitStack() as stack:
            for folder in reversed([one for one in (self.path, *self.path.parents) if not one.exists()]):
                folder.mkdir(exist_ok=True)
                stack.callback(_remove_if_empty, folder)
            try:
                stack.enter_context(FileLock(self.path / ".mmtg-lock", blocking=False))
            except Timeout:
                raise OSError(f"{self.path}: another process is writing this folder. Wait for it to end.") from None
            stack.callback(_remove_if_possible, self.path / ".mmtg-lock")
            old = self.check()
            shutil.rmtree(self.work, ignore_errors=True)
            stack.callback(shutil.rmtree, self.work, ignore_errors=True)
            (self.work / "new").mkdir(parents=True)
            yield self.work / "new"
            self._move_in(old)

    def check(self) -> Record:
        """Refuse, before any work, a folder that could not be written. Returns the files that are mmtg's."""
        old = self._claim() if self.path.exists() else {}
        self._plan(old, {name: [] for name in old})
        return old

    def _claim(self) -> Record:
        if self.record_file.is_file():
            return parse_record(self.record_file.read_bytes(), self.record_file)
        paths = chain(*map(self.path.glob, ("*", "*/*", "mmtg/**/*")))
        names = {path.relative_to(self.path).as_posix() for path in paths if path.is_file()}
        known = unrecorded_files(self.kind, names, lambda name: (self.path / name).read_bytes())
        visible = (entry for entry in self.path.iterdir() if not entry.name.startswith("."))
        files = (path for entry in visible for path in chain([entry], entry.rglob("*")) if path.is_file())
        if known is None and not self.overwrite and any(files):
            raise FileExistsError(f"{self.path}: this holds something else. Choose a new folder, or give --overwrite.")
        # A Space's own README and app never varied, so any difference in them is an edit.
        edited = ("README.md", "app.py") if self.kind == "space" else ()
        return {name: [] if name in edited else digests(self.path / name) for name in known or ()}

    def _plan(self, old: Record, new: Record) -> Changes:
        names = [name for name in sorted(in_the_way(new) | old.keys()) if (self.path / name).exists()]
        for name in names:
            if any((self.path / name).resolve().is_relative_to(one) for one in self.inputs):
                raise FileExistsError(f"{self.path}: {name} is this command's own input. Choose another folder.")
        found = {name: digests(self.path / name)[0] for name in names}
        return plan_changes(self.path, self.kind, found, old, new, self.overwrite)

    def _move_in(self, old: Record) -> None:
        staged = self.work / "new"
        new = {one.relative_to(staged).as_posix(): digests(one) for one in sorted(staged.rglob("*")) if one.is_file()}
        written, removed = self._plan(old, new)
        replaced = [name for name in (*written, *removed) if (self.path / name).exists()]
        # Without a record nothing shows that a file is unedited, so it is kept.
        is_unproven = not self.record_file.exists() and not self.overwrite
        unused = (path for number in count(1) if not (path := self.path / f".mmtg-replaced-{number}").exists())
        aside = next(unused) if is_unproven else self.work / "old"
        # The first record knows both versions of each file, so that a killed move can be run again.
        both = {name: old.get(name, []) + new.get(name, []) for name in old | new}
        for name, record in (("both", both), ("record", new)):
            (self.work / name).write_bytes(dump_record(record))
        move_all(
            [
                *([(self.record_file, self.work / "former")] if self.record_file.exists() else []),
                (self.work / "both", self.record_file),
                *((self.path / name, aside / name) for name in replaced),
                *((staged / name, self.path / name) for name in written),
            ]
        )
        (self.work / "record").replace(self.record_file)
        for folder in sorted({one for name in removed for one in Path(name).parents[:-1]}, reverse=True):
            _remove_if_empty(self.path / folder)
        if replaced and is_unproven:
            logger.warning("The files of mmtg 0.1 that were replaced are in %s. Delete it if you edited none.", aside)
        self.files = list(new)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _remove_if_possible(lock: Path) -> None:
    with suppress(OSError):  # Windows removes no open file
        lock.unlink()
