"""Reads and writes coelm's files, so that a killed command never leaves half of one behind."""

from coelm.storage.digests import file_checksum, files_digest
from coelm.storage.jobs import claim, claim_scratch, job_changes
from coelm.storage.locations import RESOURCES, beside, cache_folder
from coelm.storage.manifests import (
    FORMAT_VERSIONS,
    MANIFEST,
    check_files,
    check_version,
    checksums,
    read_manifest,
    write_manifest,
)
from coelm.storage.outputs import atomic, remove, write_text
from coelm.storage.overwriting import check_new_file, check_writable, clear, new_folder, writing
from coelm.storage.results import ResultFile, result_key

__all__ = [
    "FORMAT_VERSIONS",
    "MANIFEST",
    "RESOURCES",
    "ResultFile",
    "atomic",
    "beside",
    "cache_folder",
    "check_files",
    "check_new_file",
    "check_version",
    "check_writable",
    "checksums",
    "claim",
    "claim_scratch",
    "clear",
    "file_checksum",
    "files_digest",
    "job_changes",
    "new_folder",
    "read_manifest",
    "remove",
    "result_key",
    "write_manifest",
    "write_text",
    "writing",
]
