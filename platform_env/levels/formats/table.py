"""The formats that we read, and which of them a file is in."""

from platform_env.errors import InputError
from platform_env.levels.formats import csv, text
from platform_env.levels.formats.ldtk import reader as ldtk
from platform_env.levels.formats.reader import Reader, SourceFile
from platform_env.levels.formats.tiled import reader as tiled
from platform_env.levels.model import DEFAULT_TILE_SIZE

TEXT = Reader(
    "a text map",
    (".txt",),
    lambda file: text.is_map(file.text),
    lambda file, keys: text.read(file.text, keys, keys.tile_size or DEFAULT_TILE_SIZE),
)
# Of those with a file's suffix, the first that recognises it reads it, or else the last.
READERS = (ldtk.READER, tiled.READER, csv.READER, TEXT)

FORMATS = ", ".join(reader.description for reader in READERS[:-1]) + f" or {TEXT.description}"
NOT_LEVELS = {
    ".toml": f"source names a TOML file: a recipe can't read itself or another. Name {FORMATS}.",
    ".ldtkl": "this is one level's part of a project. Name the .ldtk file, and give level = NAME.",
    **dict.fromkeys((".tsx", ".tsj"), "this is a tileset. Name the map that uses it."),
    **dict.fromkeys((".tx", ".tj"), "this is a template. Name the map that uses it."),
    **dict.fromkeys((".xlsx", ".xls", ".ods"), "this is a workbook. Save the sheet as CSV."),
    ".png": f"this is a picture. Name {FORMATS}.",
    ".world": "this is a Tiled world. Name one of its maps.",
}


def reader_for(file: SourceFile) -> Reader:
    """A file with a suffix that no reader has is taken for a .txt."""
    if file.suffix in NOT_LEVELS:
        raise InputError(NOT_LEVELS[file.suffix])
    *others, last = readers_of(file.suffix) or readers_of(".txt")
    return next((reader for reader in others if reader.recognises(file)), last)


def readers_of(suffix: str) -> list[Reader]:
    return [reader for reader in READERS if suffix in reader.suffixes]
