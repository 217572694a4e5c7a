"""Finds patterns in word tables, and gives `Hits`. Other packages use only `matcher` and `hits`."""
