"""The copy of a project that Godot runs, made to load on any machine."""

import re
import shutil
from pathlib import Path

from platform_env.levels.formats.godot.parsing.resources import PROJECT_FILE

SCRIPTS = "addons/platform_env_recorder"  # a project's strict warnings don't apply to addons
SKIPPED = (".git", ".venv", "node_modules")
TEXTS = (".godot", ".tscn", ".tres", ".gd", ".gdshader")
NAMED = re.compile(rb"""(?<=["'*])(?:res|uid)://[^"'\n]+""")
PICTURE = re.compile(rb'(?m)^("texture": |texture = )ExtResource\(("\w+")\)')
PLUGINS = re.compile(rb"(?ms)^\[editor_plugins\].*?(?=^\[|\Z)")
LFS_POINTER = b"version https://git-lfs"
BLANKS = {
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".webp", ".svg"), "blank_picture.tres"),
    **dict.fromkeys((".wav", ".ogg", ".mp3"), "blank_sound.tres"),
    **dict.fromkeys((".ttf", ".otf"), "blank_font.tres"),
}


def copy_project(project: Path, copy: Path) -> None:
    """With the recorder, and without the editor's plugins, which importing would start."""
    shutil.copytree(
        project,
        copy,
        ignore=shutil.ignore_patterns(*SKIPPED),
        copy_function=shutil.copyfile,
        ignore_dangling_symlinks=True,
    )
    for folder in (copy, *filter(Path.is_dir, copy.rglob("*"))):
        folder.chmod(0o700)  # the project's own may be read-only
    settings = copy / PROJECT_FILE
    settings.write_bytes(PLUGINS.sub(b"", settings.read_bytes()))
    _mend_paths(copy)
    shutil.copytree(Path(__file__).with_name("scripts"), copy / SCRIPTS)


def _mend_paths(copy: Path) -> None:
    """Windows ignores a path's case, and a checkout may lack the art, on which no play depends."""
    for file in copy.rglob("*"):
        if file.suffix.lower() in BLANKS and file.is_file() and _is_pointer(file):
            file.unlink()
    files = {f"res://{p.relative_to(copy).as_posix()}": p for p in copy.rglob("*") if p.is_file()}
    spellings = {name.lower(): name for name in files}
    lost = {
        uid[1]: name.removesuffix(".import")
        for name, file in files.items()
        if name.endswith(".import") and name.removesuffix(".import") not in files
        if (uid := re.search(r'uid="(.*)"', file.read_text("utf-8", "replace")))
    }

    def mended(match: re.Match[bytes]) -> bytes:
        name = match[0].decode("utf-8", "replace")
        # A scene gives a path beside each uid, but a script may give the uid alone.
        name = lost.get(name, name) if not match.string.endswith(b'uid="', 0, match.start()) else ""
        if name in files or not name.startswith("res:"):
            return match[0]
        if name.lower() in spellings:
            return spellings[name.lower()].encode()
        blank = "%" not in name and "{" not in name and BLANKS.get(Path(name).suffix.lower())
        return f"res://{SCRIPTS}/{blank}".encode() if blank else match[0]

    for file in (file for file in files.values() if file.suffix in TEXTS):
        new = PICTURE.sub(_if_listed, NAMED.sub(mended, old := file.read_bytes()))
        if new != old:
            file.write_bytes(new)


def _if_listed(picture: re.Match[bytes]) -> bytes:
    """An editor that couldn't find a picture may have saved the scene with no entry for it."""
    return picture[0] if b"id=" + picture[2] in picture.string else picture[1] + b"null"


def _is_pointer(file: Path) -> bool:
    with file.open("rb") as opened:
        return opened.read(len(LFS_POINTER)) == LFS_POINTER
