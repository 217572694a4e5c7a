"""Publish a model, an inventory or an annotated corpus on the Hugging Face Hub."""

from argparse import Namespace
from pathlib import Path

from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    parser.add_argument(
        "folder", metavar="FOLDER", help="The folder to publish, as coelm wrote it, or a built-in inventory's name."
    )
    parser.add_argument("repo", metavar="REPO", help="The repository, such as owner/name. It is made if it is missing.")
    parser.add_argument(
        "--private",
        action="store_true",
        default=None,
        help="Make a new repository private. One that exists stays as it is.",
    )
    parser.add_argument(
        "--license",
        metavar="ID",
        help="The licence to state on the published card, such as cc-by-4.0. (default: what the folder's card says)",
    )


def run(args: Namespace) -> None:
    from coelm.hub_cards.publishing import publish
    from coelm.inventory.files import BUILT_IN, BUILT_IN_LICENSES
    from coelm.inventory.inventory import Inventory

    if args.folder in BUILT_IN and not Path(args.folder).exists():
        license = args.license or BUILT_IN_LICENSES.get(args.folder, "cc-by-sa-4.0")
        print(Inventory.load(args.folder).push_to_hub(args.repo, args.private, license=license))
    else:
        print(publish(Path(args.folder), args.repo, args.private, license=args.license))
