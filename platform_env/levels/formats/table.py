"""The formats that we read, and which of them a file is in."""

from platform_env.errors import InputError
from platform_env.levels.formats import csv, measured, text, unread
from platform_env.levels.formats.godot import reader as godot
from platform_env.levels.formats.ldtk import reader as ldtk
from platform_env.levels.formats.reader import Reader, SourceFile
from platform_env.levels.formats.tiled import reader as tiled
from platform_env.levels.interpret.terrain import Terrain
from platform_env.levels.model import DEFAULT_TILE_SIZE
from platform_env.levels.schema import LevelKeys

TEXT = Reader(
    "a text map",
    (".txt",),
    lambda file: text.is_map(file.text),
    lambda file, keys: text.read(file.text, keys, keys.tile_size or DEFAULT_TILE_SIZE),
)
# Of those with a file's suffix, the first that recognises it reads it, or else the last.
READERS = (measured.READER, ldtk.READER, tiled.READER, godot.READER, csv.READER, TEXT)

FORMATS = ", ".join(reader.description for reader in READERS[1:-1]) + f" or {TEXT.description}"


def reader_for(file: SourceFile) -> Reader:
    if file.suffix == ".toml":
        raise InputError(
            f"source names a TOML file: a recipe can't read itself or another. Name {FORMATS}."
        )
    readers = readers_of(file.suffix)
    return _choose(readers, file) if readers else Reader("", (), lambda _: False, _read_as_text)


def _choose(readers: list[Reader], file: SourceFile) -> Reader:
    *others, last = readers
    reader = next((reader for reader in others if reader.recognises(file)), last)
    if reader in (TEXT, csv.READER) and unread.is_markup(file.text):
        raise InputError(
            "this is JSON or XML, though its name says otherwise. Give it the suffix that its "
            "editor does, such as .tmx, .tmj or .ldtk."
        )
    return reader


def _read_as_text(file: SourceFile, keys: LevelKeys) -> Terrain:
    """A file with a suffix that no reader has is taken for a .txt."""
    try:
        return _choose(readers_of(".txt"), file).read(file, keys)
    except InputError as error:
        suffix = f"the suffix {file.suffix}" if file.suffix else "no suffix"
        raise InputError(
            unread.BY_SUFFIX.get(file.suffix)
            or f"we know no format with {suffix}, and this can't be read as a text map: {error} "
            f"A level is TOML, {FORMATS}."
        ) from None


def readers_of(suffix: str) -> list[Reader]:
    return [reader for reader in READERS if suffix in reader.suffixes]
