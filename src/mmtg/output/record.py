"""Which files of a folder or a Hub repository are mmtg's: a record of their digests lies beside them."""

import hashlib
import json
import logging
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from mmtg.sources import check_format

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
RECORDS = ".mmtg-*.json"
ATTRIBUTES = ".gitattributes"  # a clone of a repository comes with its own
# What people are meant to edit. Their edits outlive a new export.
EDITABLE = {
    "model": ("README.md",),
    "import": ("README.md",),
    "styler": ("README.md",),
    "run": ("README.md",),
    "space": ("README.md", "app.py", "requirements.txt", "packages.txt", "model/README.md", ATTRIBUTES),
}

Record = dict[str, list[str]]  # by a file's name, the digests by which it is known


class Changes(NamedTuple):
    written: list[str]
    removed: list[str]


def record_name(kind: str) -> str:
    return RECORDS.replace("*", kind)


def digests(path: Path) -> list[str]:
    """The Hub lists a large file by its SHA-256, and a small one by its id in git."""
    whole, blob = hashlib.sha256(), hashlib.sha1(b"blob %d\0" % path.stat().st_size, usedforsecurity=False)
    with path.open("rb") as file:
        while block := file.read(2**20):
            whole.update(block)
            blob.update(block)
    return [whole.hexdigest(), blob.hexdigest()]


def dump_record(record: Record) -> bytes:
    return json.dumps({"format_version": FORMAT_VERSION, "files": record}, indent=1, sort_keys=True).encode()


def parse_record(content: bytes, where: str | Path) -> Record:
    """A damaged record shows no file to be mmtg's, and no record speaks for a file outside its folder."""
    try:
        saved = json.loads(content)
        version, record = int(saved["format_version"]), {name: list(one) for name, one in saved["files"].items()}
    except (ValueError, RecursionError, KeyError, TypeError, AttributeError):
        return {}
    check_format(where, version, FORMAT_VERSION)
    return {name: one for name, one in record.items() if not Path(name).anchor and ".." not in Path(name).parts}


def in_the_way(names: Collection[str]) -> set[str]:
    """The names, and any `adapter_config.json` that would be loaded in the place of a model among them."""
    configs = (path for path in map(PurePosixPath, names) if path.name == "config.json")
    return {*names, *(str(path.with_name("adapter_config.json")) for path in configs)}


def plan_changes(
    where: str | Path, kind: str, found: Mapping[str, str], old: Record, new: Record, overwrite: bool
) -> Changes:
    """What turns `old` into `new`, where `found` has a digest of each file that is there now."""
    theirs = {name for name, digest in found.items() if digest not in (*old.get(name, ()), *new.get(name, ()))}
    kept = set() if overwrite else theirs & {*old, ATTRIBUTES} & set(EDITABLE.get(kind, ()))
    needed = in_the_way(new) - kept
    if (blocked := sorted(theirs & needed)) and not overwrite:
        cause = "has been changed since mmtg wrote it" if blocked[0] in old else "was not written by this command"
        raise FileExistsError(f"{where}: {blocked[0]} {cause}. Move it, write elsewhere, or give --overwrite.")
    for name in sorted(name for name in kept if new.get(name)):
        logger.warning("%s: %s has been edited, and is kept. --overwrite would replace it.", where, name)
    written = [name for name in new if name not in kept and found.get(name) not in new[name]]
    return Changes(written, sorted((found.keys() & (needed | (old.keys() - theirs))) - new.keys()))
