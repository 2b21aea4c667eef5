"""Decoding the tile ids of a Tiled layer."""

import base64
import zlib

import numpy as np
import zstandard
from numpy.typing import NDArray

from platform_env.errors import InputError

TILE_ID_MASK = 0x0FFF_FFFF
FLIPS_MASK = 0xF000_0000
FLIPPED_ACROSS, FLIPPED_DOWN, FLIPPED_DIAGONALLY = 1 << 31, 1 << 30, 1 << 29
MIRRORS = (FLIPPED_ACROSS, FLIPPED_DOWN)
BYTES_PER_TILE = 4
ZLIB_OR_GZIP = zlib.MAX_WBITS | 32
CURE = "Open the map in Tiled and save it again."


def decode(
    data: object, encoding: str, compression: str, rows: int, columns: int
) -> NDArray[np.uint32]:
    """The ids as (rows, columns). Compressed data is never unpacked past that size."""
    count = rows * columns
    try:
        if encoding == "base64" and isinstance(data, str):
            raw = _unpack(base64.b64decode(data), compression, count * BYTES_PER_TILE + 1)
            found = len(raw) / BYTES_PER_TILE
            ids = np.frombuffer(raw, "<u4", int(found))
        else:
            ids = _numbers(data, encoding)
            found = len(ids)
    except InputError:
        raise
    except (ValueError, TypeError, OverflowError, zlib.error, zstandard.ZstdError) as error:
        raise InputError(f"the tile data is damaged: {error}. {CURE}") from None
    if found != count:
        amount = "more" if found > count else f"only {int(found):,}"
        raise InputError(f"{columns}×{rows} tiles are declared, and the data has {amount}. {CURE}")
    return ids.astype(np.uint32, copy=False).reshape(rows, columns)


def _unpack(packed: bytes, compression: str, most_bytes: int) -> bytes:
    if not compression:
        return packed
    if compression in ("zlib", "gzip"):
        return zlib.decompressobj(ZLIB_OR_GZIP).decompress(packed, most_bytes)
    if compression == "zstd":
        return zstandard.ZstdDecompressor().stream_reader(packed).read(most_bytes)
    raise InputError(f"unknown compression {compression!r}. Choose zlib, gzip or zstd in Tiled.")


def _numbers(data: object, encoding: str) -> NDArray[np.uint32]:
    if encoding not in ("", "csv", "base64"):
        raise InputError(f"unknown encoding {encoding!r}. Choose CSV or Base64 in Tiled.")
    if isinstance(data, str):
        text = "".join(data.split()).rstrip(",")
        data = np.fromstring(text, np.int64, sep=",")
        if text and len(data) <= text.count(","):  # older NumPy stops at a bad one, and only warns
            raise ValueError("it holds something that is not a number")
    ids = np.asarray(data, np.int64)
    if ids.ndim != 1 or ids.min(initial=0) < -(2**31) or ids.max(initial=0) >= 2**32:
        raise ValueError("it should be one list of 32-bit tile ids")
    return ids.astype(np.uint32)
