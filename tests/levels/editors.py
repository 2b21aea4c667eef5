"""Small level files, written as each editor writes them."""

import base64
import gzip
import json
import zlib
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
import zstandard

TILE = 16
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
ENCODINGS = ["csv", "xml", "base64", "base64 zlib", "base64 gzip", "base64 zstd"]
LAYER_TAGS = {"tilelayer": "layer", "objectgroup": "objectgroup", "group": "group"}
LAYER_TAGS["imagelayer"] = "imagelayer"


def rects(level, kind):
    return sorted(box.rect for box in level.boxes if box.kind == kind)


def ignored(level):
    return sorted((item.what, item.rect) for item in level.ignored)


def painted(level, kind, pixel):
    """How many boxes of a kind cover each square of `pixel` px."""
    cover = np.zeros([round(side / pixel) for side in level.size[::-1]], int)
    for rect in rects(level, kind):
        x, y, width, height = (round(length / pixel) for length in rect)
        cover[y : y + height, x : x + width] += 1
    return cover


def properties(**values):
    return [{"name": name, **_typed(value)} for name, value in values.items()]


def reference(name, object_id):
    return [{"name": name, "type": "object", "value": object_id}]


def _typed(value):
    if isinstance(value, list):
        return {"type": "list", "value": [_typed(entry) for entry in value]}
    return {"type": "class", "value": value} if isinstance(value, dict) else {"value": value}


def tile_data(gids, encoding):
    ids = np.array(gids, "<u4")
    encoding, _, compression = encoding.partition(" ")
    if encoding != "base64":
        return {"encoding": encoding, "data": ids.ravel().tolist()}
    data = base64.b64encode(PACKERS[compression](ids.tobytes())).decode()
    return {"encoding": encoding, "compression": compression, "data": data}


def tile_layer(name, gids, encoding="csv", **keys):
    rows, columns = np.shape(gids)
    size = {"width": columns, "height": rows}
    return {"type": "tilelayer", "name": name, **size, **tile_data(gids, encoding), **keys}


def object_layer(name, *objects, **keys):
    return {"type": "objectgroup", "name": name, "objects": list(objects), **keys}


def item(x, y, width=0, height=0, **keys):
    return {"x": x, "y": y, "width": width, "height": height, **keys}


def corners(*points):
    return [{"x": x, "y": y} for x, y in points]


def tileset(*tiles, firstgid=1, side=TILE, **keys):
    size = {"tilewidth": side, "tileheight": side}
    return {"firstgid": firstgid, "name": "set", **size, "tiles": list(tiles), **keys}


def tiled_map(*layers, columns=8, rows=4, tilesets=None, **keys):
    return {
        "orientation": "orthogonal",
        "width": columns,
        "height": rows,
        "tilewidth": TILE,
        "tileheight": TILE,
        "tilesets": tilesets or [tileset()],
        "layers": list(layers),
        **keys,
    }


def floor(name="Ground", **keys):
    """The bottom row of a map of the default size."""
    return tile_layer(name, [[0] * 8] * 3 + [[1] * 8], **keys)


def save(path, document):
    """Write a document in the format of Tiled or LDtk that the extension names."""
    tag = {".tmx": "map", ".tsx": "tileset", ".tx": "template"}.get(path.suffix.lower())
    if tag:
        text = tostring(_element(tag, document), encoding="unicode", xml_declaration=True)
    else:
        text = json.dumps(document).replace('"encoding": "xml"', '"encoding": "csv"')
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def _element(tag, document):
    element = Element(tag)
    for key, value in document.items():
        if key in ("data", "chunks"):
            element.append(_data(document))
        elif key == "layers":
            element.extend(_element(LAYER_TAGS[layer["type"]], layer) for layer in value)
        elif key in ("tilesets", "tiles", "objects"):
            element.extend(_element(key[:-1], entry) for entry in value)
        elif key == "properties":
            SubElement(element, key).extend(_element("property", entry) for entry in value)
        elif key == "value" and isinstance(value, list):
            element.extend(_element("item", entry) for entry in value)
        elif key == "value" and isinstance(value, dict):
            element.extend(_element("", {"properties": properties(**value)}))
        elif key in ("polygon", "polyline"):
            SubElement(element, key, points=" ".join(f"{p['x']},{p['y']}" for p in value))
        elif key in ("point", "ellipse", "capsule"):
            SubElement(element, key)
        elif key == "image":
            SubElement(element, key, source=value)
        elif isinstance(value, dict):
            element.append(_element(key, value))
        elif key not in ("encoding", "compression"):
            element.set(
                key, value if isinstance(value, str) else json.dumps(value).removesuffix(".0")
            )
    return element


def _data(layer):
    data = Element("data", {key: layer[key] for key in ("encoding", "compression") if key in layer})
    if layer["encoding"] == "xml":
        data.attrib.clear()
    for chunk in layer.get("chunks", [layer]):
        holder = data
        if chunk is not layer:
            place = {key: str(chunk[key]) for key in ("x", "y", "width", "height")}
            holder = SubElement(data, "chunk", place)
        if layer["encoding"] == "xml":
            holder.extend(
                Element("tile", {"gid": str(gid)} if gid else {}) for gid in chunk["data"]
            )
        elif layer["encoding"] == "csv":
            holder.text = "\n" + ",\n".join(map(str, chunk["data"])) + "\n"
        else:
            holder.text = f"\n   {chunk['data']}\n  "
    return data


def int_grid(values, name="Collisions", **keys):
    rows, columns = np.shape(values)
    return {
        "__identifier": name,
        "__type": "IntGrid",
        "__cWid": columns,
        "__cHei": rows,
        "__gridSize": TILE,
        "layerDefUid": 1,
        "intGridCsv": np.ravel(values).tolist(),
        **keys,
    }


def tiles_layer(name, *placed, **keys):
    """Each placed tile is its x, y and id, and perhaps its flips. Its tileset's uid is 9."""
    tiles = [{"px": [x, y], "t": t, "f": sum(flips)} for x, y, t, *flips in placed]
    keys = {"__type": "Tiles", "__tilesetDefUid": 9, "layerDefUid": 3, **keys}
    return int_grid(np.zeros((4, 8), int), name, gridTiles=tiles, **keys)


def entities(*instances, **keys):
    keys = {"__type": "Entities", "layerDefUid": 2, "entityInstances": list(instances), **keys}
    return int_grid([[]], "Entities", **keys)


def entity(name, x, y, width=TILE, height=TILE, pivot=(0.5, 1), **keys):
    size = {"width": width, "height": height}
    return {"__identifier": name, "px": [x, y], "__pivot": pivot, **size, **keys}


def ldtk_level(*layers, name="Level_0", columns=8, rows=4):
    size = {"pxWid": columns * TILE, "pxHei": rows * TILE}
    return {"identifier": name, **size, "layerInstances": list(layers)}


def ldtk_project(*levels, values=("dirt", "ladder", "spikes", "one_way", "goal"), **keys):
    named = [{"value": value, "identifier": name} for value, name in enumerate(values, start=1)]
    definitions = {"layers": [{"uid": 1, "intGridValues": named}]}
    return {"defs": definitions, "levels": list(levels), **keys}
