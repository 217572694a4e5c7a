"""Reads files and Hub datasets as documents, with one module for each format."""
