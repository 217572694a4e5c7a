"""The experiments of CxGBERT: construction documents, BERT clones and probes."""

from argparse import ArgumentParser

from coelm.cli import options


def configure(parser: ArgumentParser) -> None:
    options.add_commands(parser, __name__, "documents pretrain finetune pairs probe edges", dest="experiment")
