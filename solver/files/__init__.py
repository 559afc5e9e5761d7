"""A file in memory, the files in an archive, and their limits."""

from solver.files import limits
from solver.files.archives import is_archive, may_be_packed, unpack_archive, unpack_in_folder
from solver.files.entries import (
    ARCHIVE_ENDING,
    Entry,
    File,
    common_folder,
    empty_folder,
    folders_around,
    in_memory,
    is_hidden,
    is_named_as_archive,
    is_named_as_marker,
    loaded_file,
    name_as_text,
    refused_file,
    suffix,
    tidy_name,
    without_full_folders,
)

__all__ = [
    "ARCHIVE_ENDING",
    "Entry",
    "File",
    "common_folder",
    "empty_folder",
    "folders_around",
    "in_memory",
    "is_archive",
    "is_hidden",
    "is_named_as_archive",
    "is_named_as_marker",
    "limits",
    "loaded_file",
    "may_be_packed",
    "name_as_text",
    "refused_file",
    "suffix",
    "tidy_name",
    "unpack_archive",
    "unpack_in_folder",
    "without_full_folders",
]
