"""Folders that coelm wrote, as Hub repositories."""

import re
from pathlib import Path

from huggingface_hub import CommitOperationAdd, HfApi, get_token

from coelm.errors import StorageError, first_line
from coelm.hub_cards.cards import PLACEHOLDER
from coelm.storage import MANIFEST, read_manifest

_REPO_TYPES = {"model": "model", "inventory": "dataset", "annotated": "dataset", "documents": "dataset"}
_LEFT_OUT = ("checkpoints", "logs")


def check_access(token: str | None) -> None:
    if not (token or get_token()):
        raise StorageError("Publishing needs a Hub token with write access. Run hf auth login, or set HF_TOKEN.")


def publish(
    folder: Path, repo: str, private: bool | None = None, token: str | None = None, license: str | None = None
) -> str:
    """Returns the address. All files arrive in one commit, so a broken upload changes nothing."""
    folder, kind = _publishable(folder)
    check_access(token)
    if license and not re.fullmatch(r"[\w.-]+", license):
        raise StorageError(f"{license} is no licence id. Write one as the Hub does, such as cc-by-4.0.")
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    names = [p.as_posix() for p in paths if p.parts[0] not in _LEFT_OUT and not any(n[0] == "." for n in p.parts)]
    api = HfApi(token=token)
    try:
        address = api.create_repo(repo, repo_type=_REPO_TYPES[kind], private=private, exist_ok=True)
        files: dict[str, Path | bytes] = {name: folder / name for name in names}
        if "README.md" in files:
            card = (folder / "README.md").read_text(encoding="utf-8").replace(PLACEHOLDER, f'"{address.repo_id}"')
            files["README.md"] = (
                re.sub(r"(?m)^license: .*", f"license: {license}", card, count=1) if license else card
            ).encode()
        additions = [CommitOperationAdd(name, contents) for name, contents in files.items()]
        api.create_commit(address.repo_id, additions, commit_message=f"Upload the {kind}", repo_type=_REPO_TYPES[kind])
    except Exception as error:  # the client raises a dozen unrelated kinds
        raise StorageError(
            f"Can't publish {folder} as {repo} ({first_line(error)}). No file was changed there. Check the name and "
            "your token's rights, and push again."
        ) from None
    return str(address)


def _publishable(folder: Path) -> tuple[Path, str]:
    """A run's folder stands for its model, which carries the inventory."""
    if (folder / "model" / MANIFEST).is_file():
        folder /= "model"
    if (folder / "config.json").is_file() and not (folder / MANIFEST).is_file():  # as a stock Trainer saves one
        return folder, "model"
    manifest = read_manifest(folder, *_REPO_TYPES)
    if manifest["format"] != "inventory" and not manifest.get("finished"):
        raise StorageError(f"{folder} is not finished. Run its command again, then push it.")
    return folder, manifest["format"]
