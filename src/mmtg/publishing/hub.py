"""Pushing what a command wrote to the Hugging Face Hub, under the same rules as a folder."""

import json
import logging
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi
from huggingface_hub.hf_api import RepoFile

from mmtg.output import Output
from mmtg.output.record import ATTRIBUTES, EDITABLE, digests, dump_record, parse_record, plan_changes, record_name
from mmtg.output.unrecorded import unrecorded_files
from mmtg.sources import public_name

logger = logging.getLogger(__name__)

_NAMING_AN_ENCODER = ("config.json", "processor_config.json", "mmtg.json")
_NEW_SPACE_README = b"docs/hub/spaces-config-reference"  # the Hub gives every new Space a README that ends so


def push(output: Output, repo_id: str, private: bool | None = None) -> str:
    """Returns the repository's address. A new one is public only if `private` is false."""
    try:
        with TemporaryDirectory() as scratch:
            return _push(output, repo_id, private, Path(scratch))
    except Exception as error:  # the HTTP library's own errors are not OSErrors
        cause = " ".join((getattr(error, "server_message", None) or str(error)).split()).rstrip(".")
        advice = "" if isinstance(error, FileExistsError) else " Check `hf auth login` and the network."
        raise OSError(f"{output.path} is saved, but could not be pushed to {repo_id}: {cause}.{advice}") from error


def _push(output: Output, repo_id: str, private: bool | None, scratch: Path) -> str:
    api, kind = HfApi(), output.kind
    repo_type, sdk = kind if kind in ("dataset", "space") else "model", "gradio" if kind == "space" else None
    url = api.create_repo(repo_id, repo_type=repo_type, private=private is not False, exist_ok=True, space_sdk=sdk)
    info = api.repo_info(url.repo_id, repo_type=repo_type)
    if private is not None and private != bool(info.private):
        state, flag = ("public", "--private") if private else ("private", "--public")
        raise FileExistsError(f"it is {state} already. Change that on the Hub, or leave out {flag}.")
    tree = api.list_repo_tree(url.repo_id, recursive=True, repo_type=repo_type, revision=info.sha)
    found = {one.path: one.lfs.sha256 if one.lfs else one.blob_id for one in tree if isinstance(one, RepoFile)}

    def read(name: str) -> bytes:
        path = api.hf_hub_download(url.repo_id, name, repo_type=repo_type, revision=info.sha, cache_dir=scratch)
        return Path(str(path)).read_bytes()

    if record_name(kind) in found:
        old = parse_record(read(record_name(kind)), repo_id)
    elif sdk and found.keys() - {ATTRIBUTES} == {"README.md"} and _NEW_SPACE_README in read("README.md"):
        old = {"README.md": [found["README.md"]]}
    else:  # the repository's history keeps what is replaced
        known = unrecorded_files(kind, found, read) or ()
        old = {name: [] if name in EDITABLE.get(kind, ()) else [found[name]] for name in known}
    names = (name for name in output.files if name != ATTRIBUTES)  # the Hub keeps its own up to date
    files = {name: _without_paths(output.path / name, scratch / "public" / name) for name in names}
    new = {name: digests(path) for name, path in files.items()}
    written, removed = plan_changes("on the Hub", kind, found, old, new, output.overwrite)
    operations: list[CommitOperationAdd | CommitOperationDelete] = [
        *(CommitOperationAdd(name, files[name]) for name in written),
        *(CommitOperationDelete(name) for name in removed),
        CommitOperationAdd(record_name(kind), dump_record(new)),
    ]
    message = f"Upload the {kind} with mmtg"
    api.create_commit(url.repo_id, operations, commit_message=message, repo_type=repo_type, parent_commit=info.sha)
    return str(url)


def _without_paths(path: Path, copy: Path) -> Path:
    """The folder needs the path of an encoder on this machine. The Hub gets a made-up name in its place."""
    settings = json.loads(path.read_bytes()) if path.name in _NAMING_AN_ENCODER else {}
    if "encoder" not in settings or (name := public_name(settings["encoder"])) == settings["encoder"]:
        return path
    if path.name != "processor_config.json":
        logger.warning(
            "The encoder %s is not uploaded. Others need it in a folder named %s.", settings["encoder"], name
        )
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_text(json.dumps(settings | {"encoder": name}, ensure_ascii=False, indent=2), encoding="utf-8")
    return copy
