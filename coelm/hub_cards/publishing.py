"""Uploads a folder that coelm wrote to the Hugging Face Hub."""

import re
from pathlib import Path

from huggingface_hub import CommitOperationAdd, HfApi, get_token

from coelm.errors import StorageError, first_line
from coelm.hub_cards.cards import PLACEHOLDER
from coelm.progress import log
from coelm.storage import MANIFEST, read_manifest
from coelm.storage.own_files import files_in, may_write, own_files

_REPO_TYPES = {
    "model": "model",
    "inventory": "dataset",
    "annotated": "dataset",
    "documents": "dataset",
    "tasks": "dataset",
}
"""The type of repository for each format that can be published."""
_UNPUBLISHED = re.compile(r"(checkpoints|checkpoint-\d+|logs|__pycache__)/|(.*/)?\.|training_args\.bin")
"""Matches checkpoints, logs, hidden files, and a pickle that can hold the Hub token."""
_OF_OTHER_MODELS = re.compile(
    r"adapter_(config\.json|model\.safetensors)|pytorch_model[\w.-]*|[\w.]+\.model|(model|configur|tokeniz)\w+\.py"
)


def check_access(token: str | None) -> None:
    """Refuse to go on if no token was given and the user is not logged in to the Hub."""
    if not (token or get_token()):
        raise StorageError("Publishing needs a Hub token with write access. Run hf auth login, or set HF_TOKEN.")


def publish(
    folder: Path, repo: str, private: bool | None = None, token: str | None = None, license: str | None = None
) -> str:
    """Upload a folder to a repository, which is made if it is missing, and return the repository's URL.

    All files arrive in one commit, so a broken upload changes nothing. `license` replaces the one on the card.
    """
    folder, kind = _publishable(folder)
    check_access(token)
    if license and not re.fullmatch(r"[\w.-]+", license):
        raise StorageError(f"{license} is not a licence id. Write one as the Hub does, such as cc-by-4.0.")
    files: dict[str, Path | bytes] = {name: folder / name for name in _published_names(folder)}
    api = HfApi(token=token)
    try:
        address = api.create_repo(repo, repo_type=_REPO_TYPES[kind], private=private, exist_ok=True)
        if "README.md" in files:
            files["README.md"] = _published_card(folder / "README.md", address.repo_id, license).encode()
        additions = [CommitOperationAdd(name, contents) for name, contents in files.items()]
        api.create_commit(address.repo_id, additions, commit_message=f"Upload the {kind}", repo_type=_REPO_TYPES[kind])
    except Exception as error:  # The Hub's client raises a dozen unrelated kinds of error.
        raise StorageError(
            f"Can't publish {folder} as {repo} ({first_line(error)}). No file was changed there. Check the name and "
            "your token's rights, and push again."
        ) from None
    return str(address)


def _publishable(folder: Path) -> tuple[Path, str]:
    """Return the folder to upload and its format, or refuse an unfinished one.

    The folder of `coelm run` stands for its model, which carries the inventory.
    """
    if (folder / "model" / MANIFEST).is_file():
        folder /= "model"
    saved_by_a_stock_trainer = (folder / "config.json").is_file() and not (folder / MANIFEST).is_file()
    if saved_by_a_stock_trainer:
        return folder, "model"
    manifest = read_manifest(folder, *_REPO_TYPES)
    if manifest["format"] != "inventory" and not manifest.get("finished"):
        raise StorageError(f"{folder} is not finished. Run its command again, then push it.")
    return folder, manifest["format"]


def _published_names(folder: Path) -> list[str]:
    """Return the relative paths of the files that coelm or a Trainer wrote, and say which others are left out."""
    names = [name for name in files_in(folder) if not _UNPUBLISHED.match(name)]
    if (folder / MANIFEST).is_file():
        own = set(own_files(folder))
    else:
        own = {name for name in names if may_write("model", name) or _OF_OTHER_MODELS.fullmatch(name)}
    if others := [name for name in names if name not in own]:
        log.warning(f"{len(others):,} files, such as {others[0]}, are not coelm's own, and are not published.")
    return [name for name in names if name in own]


def _published_card(path: Path, repo_id: str, license: str | None) -> str:
    """Return the card with the repository's id in its example code, and with the licence if one is given."""
    card = path.read_text(encoding="utf-8").replace(PLACEHOLDER, f'"{repo_id}"')
    if license:
        card, replaced = re.subn(r"(?m)^license: .*", f"license: {license}", card, count=1)
        if not replaced:
            card = card.replace("---\n", f"---\nlicense: {license}\n", 1)
    return card
