"""Publish a model, an inventory or an annotated corpus on the Hugging Face Hub."""

from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    parser.add_argument(
        "folder",
        metavar="FOLDER",
        help="A folder that coelm wrote, a built-in inventory's name, or writer for the built-in writer.",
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
    from coelm.hub_cards.publishing import check_access, publish
    from coelm.inventory.files import BUILT_IN, BUILT_IN_LICENSES
    from coelm.inventory.inventory import Inventory

    if args.folder in BUILT_IN and not Path(args.folder).exists():
        license = args.license or BUILT_IN_LICENSES.get(args.folder, "cc-by-sa-4.0")
        print(Inventory.load(args.folder).push_to_hub(args.repo, args.private, license=license))
    elif args.folder == "writer" and not Path(args.folder).exists():
        from coelm.models.writers import save_built_in

        check_access(None)
        with TemporaryDirectory() as folder:
            save_built_in(Path(folder))
            print(publish(Path(folder), args.repo, args.private, license=args.license or "cc-by-sa-4.0"))
    else:
        print(publish(Path(args.folder), args.repo, args.private, license=args.license))
