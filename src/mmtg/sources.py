"""What a name stands for, a folder or a Hub repository, and whether this release can read what is there."""

import hashlib
import re
from pathlib import Path

from huggingface_hub import snapshot_download, try_to_load_from_cache

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_NOBODYS = re.compile(r"local-[0-9a-f]{8}|WenLan|e-passages|kinds\.json")


def is_hub_id(name: str | Path) -> bool:
    """`runs/typo` is a mistyped path where `runs` is a folder."""
    return bool(_HUB_ID.fullmatch(str(name))) and not Path(name).parent.is_dir()


def public_name(name: str) -> str:
    """A Hub id or one of the project's own names as it is, and a path of this machine as a name that tells nothing."""
    if _NOBODYS.fullmatch(name) or (_HUB_ID.fullmatch(name) and not Path(name).exists()):
        return name
    return f"local-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"


def find_folder(name: str | Path, repo_type: str, patterns: list[str] | None = None) -> Path:
    """The folder itself, or the repository's files that match `patterns`, downloaded."""
    if Path(name).is_dir():
        return Path(name)
    try:
        if not is_hub_id(name):
            raise FileNotFoundError
        return Path(snapshot_download(str(name), repo_type=repo_type, allow_patterns=patterns))
    except (OSError, ValueError) as error:
        message = f"{name}: there is no such {repo_type}, as a folder or on the Hub. Check it."
        raise FileNotFoundError(message) from error


def cached_commit(name: str) -> str | None:
    """The commit of a Hub model that this machine uses, if it has been downloaded."""
    path = try_to_load_from_cache(name, "config.json") if is_hub_id(name) else None
    return Path(path).parent.name if isinstance(path, str) else None


def check_format(where: str | Path, found: int, newest: int) -> None:
    if found > newest:
        raise ValueError(f"{where}: this has format {found}, and this release reads up to {newest}. Upgrade mmtg.")
