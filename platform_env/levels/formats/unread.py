"""Saying what a file is, where it is in none of the formats that we read."""

import re

from platform_env.levels.formats.reader import SourceFile

VIA_CSV = "Export its ground as CSV, or as a Tiled map."
IS_TILESET = "this is a tileset. Name the map that uses it."
IS_TEMPLATE = "this is a template. Name the map that uses it."
IS_LDTK_LEVEL = "this is one level's part of a project. Name the .ldtk file, and give level = NAME."


def _foreign(what: str) -> str:
    return f"this is {what}, a format that we don't read. {VIA_CSV}"


_BY_SUFFIXES = {
    ".ldtkl": IS_LDTK_LEVEL,
    ".tsx .tsj": IS_TILESET,
    ".tx .tj": IS_TEMPLATE,
    ".scn": "this is a Godot scene in the binary format. In Godot, save it as a .tscn file.",
    ".tres .res": "this is a Godot resource. Name the scene that uses it.",
    ".gd .godot": "this is part of a Godot project. Name a level's scene, which ends in .tscn.",
    ".world": "this is a Tiled world. Name one of its maps.",
    ".tiled-project .tiled-session": "this is a Tiled project. Name one of its maps.",
    ".xlsx .xlsm .xls .ods .numbers": "this is a workbook. Save the sheet as CSV.",
    ".png .jpg .jpeg .gif .bmp .webp .svg .psd": f"this is a picture. {VIA_CSV}",
    ".zip .7z .rar .gz .tar": "this is an archive. Unpack it, and name a level in it.",
    ".doc .docx .odt .rtf .pdf": "this is a document. Save the map as plain text.",
    ".npy .npz": "this is a NumPy array. Save it as CSV, with numpy.savetxt.",
    ".lua": "this is a Lua script, as Tiled can export. Name the .tmx or .tmj map itself.",
    ".js": "this is a script, as Tiled can export. Name the .tmx or .tmj map itself.",
    ".replay": "this is a replay. Open it with platform-env watch.",
    ".ase .aseprite": _foreign("an Aseprite drawing"),
    ".ogmo .oep .oel": _foreign("an Ogmo Editor file"),
    ".yy .yyp .gmx": _foreign("a GameMaker file"),
    ".unity .prefab .asset": _foreign("a Unity file"),
    ".umap .uasset": _foreign("an Unreal file"),
    ".c3p .capx": _foreign("a Construct project"),
    ".tilemap .collection": _foreign("a Defold file"),
    ".p8": _foreign("a PICO-8 cartridge"),
    ".tic": _foreign("a TIC-80 cartridge"),
    ".bin": _foreign("a binary map, as Celeste's are"),
    ".yaml .yml": _foreign("YAML"),
}
BY_SUFFIX = {suffix: said for group, said in _BY_SUFFIXES.items() for suffix in group.split()}

# What a .json or .xml file is, by the first of these patterns that it holds.
BY_CONTENT = {
    r'"uniqueIdentifi?er"': "this is LDtk's super simple export, which lacks the names of its "
    "values. Name the .ldtk project, or a layer's .csv file beside this one.",
    r'"layerInstances"': IS_LDTK_LEVEL,
    r'"ogmoVersion"': _foreign("an Ogmo Editor level"),
    r'"mapWidth"': _foreign("a Sprite Fusion map"),
    r'"gdVersion"': _foreign("a GDevelop project"),
    r'"type":\s*"template"': IS_TEMPLATE,
    r'"type":\s*"tileset"|"tilecount"': IS_TILESET,
    r'"type":\s*"world"': BY_SUFFIX[".world"],
    r"\A\s*\[\s*\[": "this is a bare array in JSON. Save it as CSV.",
}


def what_it_holds(file: SourceFile) -> str | None:
    return next((said for sign, said in BY_CONTENT.items() if re.search(sign, file.text)), None)


def is_markup(text: str) -> bool:
    """Whether text is JSON or XML. A map's row may begin with a bracket too."""
    return bool(re.match(r'\s*(\{\s*"\w+"\s*:|<\?xml|<map\s|<!DOCTYPE|<html)', text[:1000]))
