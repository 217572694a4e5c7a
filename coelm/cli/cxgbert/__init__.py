"""Run the experiments of the CxGBERT paper: construction documents, BERT clones and probes."""

from coelm.cli.parser import CommandParser, add_commands


def configure(parser: CommandParser) -> None:
    add_commands(parser, __name__, ["documents", "pretrain", "finetune", "pairs", "probe", "edges"], dest="experiment")
