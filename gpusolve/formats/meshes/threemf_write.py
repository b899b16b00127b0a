"""Writing 3MF: a zip archive with an XML model, in which each copy of a piece is a named object."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape, quoteattr

from gpusolve.formats.meshes.layout import Body
from gpusolve.model import printable

HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n'
CONTENT_TYPES = """<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>
"""
RELATIONSHIPS = """<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="model" Target="/3D/3dmodel.model"
 Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>
"""


def dumps(bodies: Sequence[Body], title: str) -> bytes:
    members = {
        "[Content_Types].xml": CONTENT_TYPES,
        "_rels/.rels": RELATIONSHIPS,
        "3D/3dmodel.model": "\n".join(_model(bodies, title)),
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in members.items():  # a ZipInfo has a fixed date, so equal puzzles give equal files
            archive.writestr(zipfile.ZipInfo(name), HEAD + text, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _model(bodies: Sequence[Body], title: str) -> Iterator[str]:
    yield '<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">'
    yield f'<metadata name="Title">{escape(printable(title))}</metadata>'
    yield "<resources>"
    colours, palette = list(dict.fromkeys(body.colour for body in bodies if body.colour)), len(bodies) + 1
    if colours:
        bases = "".join(f'<base name="{colour}" displaycolor="{colour.upper()}"/>' for colour in colours)
        yield f'<basematerials id="{palette}">{bases}</basematerials>'
    for number, body in enumerate(bodies, 1):
        material = f' pid="{palette}" pindex="{colours.index(body.colour)}"' if body.colour else ""
        yield f'<object id="{number}" type="model" name={quoteattr(printable(body.name))}{material}>'
        yield "<mesh><vertices>"
        yield from (f'<vertex x="{x:.6f}" y="{y:.6f}" z="{z:.6f}"/>' for x, y, z in body.vertices.tolist())
        yield "</vertices><triangles>"
        yield from (f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in body.triangles.tolist())
        yield "</triangles></mesh></object>"
    yield "</resources><build>"
    yield from (f'<item objectid="{number}"/>' for number in range(1, len(bodies) + 1))
    yield "</build></model>\n"
