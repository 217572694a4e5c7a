"""Publish a model, an inventory or an annotated corpus on the Hugging Face Hub."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("repo", metavar="REPO", help="such as owner/name; it is made if need be")
    parser.add_argument("--private", action="store_true", default=None, help="if the repository is new")
    parser.add_argument("--license", metavar="ID", help="for the card, such as cc-by-4.0")


def run(args: Namespace) -> None:
    from coelm.hub_cards.publishing import publish

    print(publish(args.folder, args.repo, args.private, license=args.license))
