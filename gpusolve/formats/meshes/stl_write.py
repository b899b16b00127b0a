"""Writing binary STL: one list of triangles, in millimetres."""

from collections.abc import Sequence

import numpy as np

from gpusolve.formats.meshes.layout import Body

RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def dumps(bodies: Sequence[Body]) -> bytes:
    corners = np.concatenate([body.vertices[body.triangles] for body in bodies])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    records = np.zeros(len(corners), RECORD)
    records["normal"] = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    records["corners"] = corners
    return b"gpusolve, millimetres".ljust(80) + len(records).to_bytes(4, "little") + records.tobytes()
