"""Pushing a folder to the Hugging Face Hub."""

from pathlib import Path

from huggingface_hub import HfApi

# What a run or a person leaves beside the files that belong to the repository.
_LEFT_OUT = ["checkpoints/*", "__pycache__/*", ".*", "*/.*"]


def push_folder(folder: Path, repo_id: str, repo_type: str, private: bool, replaced: list[str] | None = None) -> str:
    """Returns the repository's address. Remote files that match `replaced` and are gone here are deleted."""
    api = HfApi()
    try:
        sdk = "gradio" if repo_type == "space" else None
        url = api.create_repo(repo_id, repo_type=repo_type, private=private or None, exist_ok=True, space_sdk=sdk)
        api.upload_folder(
            repo_id=url.repo_id,
            repo_type=repo_type,
            folder_path=folder,
            ignore_patterns=_LEFT_OUT,
            delete_patterns=replaced,
        )
    except Exception as error:  # the HTTP library's own errors are not OSErrors
        cause = " ".join(str(error).split())[:200]
        raise OSError(
            f"{folder} is saved, but could not be pushed to {repo_id} ({cause}). Check `hf auth login` and the network."
        ) from error
    return str(url)
