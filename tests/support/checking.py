"""Maps whose difficulty for the classic tuning is known."""

from pathlib import Path

SKY = 5
EASY, HARSH, TOO_WIDE = 3, 6, 8  # pits, in tiles
QUICK = {"episodes": 300, "workers": 1, "timing_error_ms": 61}
FLAGS = ["--episodes=300", "--workers=1", "--timing-error=61"]


def pits(*widths, ledge=5, marks=""):
    """Ledges with pits between. `marks` has a character for each ledge after the first."""
    floor = "#" * ledge + "".join("." * width + "#" * ledge for width in widths)
    things = "".join(
        "." * width + f"..{mark}".ljust(ledge, ".")
        for width, mark in zip(widths, marks.ljust(len(widths), "."), strict=True)
    )
    return drawn((".S".ljust(ledge, ".") + things)[:-1] + "G", floor, floor)


def drawn(*rows):
    return "\n".join(["." * len(rows[-1])] * SKY + list(rows)) + "\n"


def write(folder, texts):
    Path(folder).mkdir(exist_ok=True)
    for name, text in texts.items():
        Path(folder, name).write_text(text)
