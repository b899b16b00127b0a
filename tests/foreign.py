"""Small files in other programs' formats, for the tests of their readers."""

import json

from gpusolve.formats import parse

DOMINO = {"morphs": [{"coords": [[0, 0], [1, 0]]}], "amount": 3}


def polysolve(piece=(), **top):
    """Three dominoes in 3x2, with any keys replaced."""
    puzzle = {"grid": "square", "board": {"tiles": [[1, 1, 1], [1, 1, 1]]}, "shapes": [DOMINO | dict(piece)]}
    return json.dumps(puzzle | top, indent=1)


def voxel(size, text, more=""):
    x, y, z = size.split("x")
    return f'<voxel x="{x}" y="{y}" z="{z}" type="0" {more}>{text}</voxel>'


def problem(shapes='<shape id="1" count="3"/>', result=0, pairs=(), more=""):
    bitmap = "".join(f'<pair piece="{piece}" result="{board}"/>' for piece, board in pairs)
    return (
        f'<problem {more}><shapes>{shapes}</shapes><result id="{result}"/><bitmap>{bitmap}</bitmap></problem>'
    )


def burrtools(voxels=None, problems=None, grid=0):
    """Three dominoes in 3x2, unless other shapes or problems are given."""
    voxels = voxels or [voxel("3x2x1", "######", 'name="tray"'), voxel("2x1x1", "##")]
    head = ['<?xml version="1.0"?>', '<puzzle version="2">', f'<gridType type="{grid}"/>', "<shapes>"]
    return "\n".join(
        [*head, *voxels, "</shapes>", "<problems>", *(problems or [problem()]), "</problems>", "</puzzle>\n"]
    )


HEXAGON = burrtools([voxel("4x2x1", "_###_###"), voxel("2x1x1", "##")], grid=1)  # of three rhombi

PSV = """Dominoes and an L
Square
Board ( (3,2)(3,2))
# two kinds
tile 4 4((0,0)(1,0))(255 0 0)
tile flip 1 1((0,0)(1,0)(0,1))
mode FillAll
"""

POLYCUBE = """# a bar and an L round a blocked cell
D:xDim=3:yDim=2:zDim=1
C:name=bar:type=M:layout=0 0 0, 0 1 0
L
el .
el el
~L
L:stationary=*
. * .
. . .
~L
~D
"""

DLX = """| two of a to c, with colours
x 1:2|y | s
x s:r
x s:g
y s:r
y
"""

# For each extension, a file and its total.
EXAMPLES = {
    "json": (polysolve(), 3),
    "psv": (PSV, 18),
    "txt": (POLYCUBE, 2),
    "xmpuzzle": (burrtools(), 3),
    "dlx": (DLX, 4),
}


def read(text, suffix, **options):
    """The first puzzle of a file."""
    return parse(text if isinstance(text, bytes) else text.encode(), f"p.{suffix}", **options)[0]
