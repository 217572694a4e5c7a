"""The public Python interface: `Corpus`, and functions that are shortcuts to it. The commands are built on it."""
