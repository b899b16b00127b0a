"""The launcher of the skyline's kernel. reference.py is its twin in plain Python."""

import numpy as np

from gpusolve.backends.compiled import CompiledBackend
from gpusolve.search.methods.runs import ENDLESS, LISTED_WORDS, Round
from gpusolve.search.methods.skyline.filler import Filler, Rectangles

STATUS, BUDGET, ROOM, PATIENCE, RANDOM, STEPS, FOUND, LIKING = range(8)  # of a Control in the kernel
CONTROL_WORDS = 10
IDLE, STARTING = 0, 1
FRAME_WORDS = 10


class CompiledFiller(Filler):
    def __init__(self, host: CompiledBackend, rectangles: Rectangles, listing: bool) -> None:
        (height, width), kinds, longest = rectangles.is_free.shape, len(rectangles.kinds), rectangles.longest
        self.host, self.control = host, np.zeros(CONTROL_WORDS, np.int64)
        self.listed = np.empty((LISTED_WORDS // longest + 1, longest), np.int32) if listing else None
        self.values = {  # kept, since the packed arguments point into these arrays
            "width": width,
            "height": height,
            "free": rectangles.free,
            "gaps": rectangles.gaps,
            "shapes": len(rectangles.shapes),
            "kinds": kinds,
            "longest": longest,
            "shape_table": rectangles.shapes,
            "kind_table": rectangles.kinds,
            "placement": rectangles.placement,
            "next_free": None if rectangles.is_free.all() else rectangles.next_free(),
            "listed": self.listed,
            "control": self.control,
            "frames": np.empty((rectangles.free + 2, FRAME_WORDS + 2 * (width + 1)), np.int32),
            "tallies": np.empty(2 * kinds + width + height + 2, np.int32),
        }
        self.args = host.args("skyline", self.values)

    def start(self, liking: int = 0, seed: int = 0) -> None:
        self.control[[STATUS, LIKING, RANDOM]], self.running = (STARTING, liking, seed), True

    def run(self, steps: int, room: int = ENDLESS) -> Round:
        room = room if self.listed is None else min(room, len(self.listed))
        self.control[BUDGET : PATIENCE + 1] = steps, room, self.patience
        self.host.launch_teams("skyline", self.args, 1)
        status, _, _, self.patience, _, steps, found, *_ = self.control.tolist()
        self.running = status != IDLE
        return Round(steps, found, None if self.listed is None else self.listed[:found].copy())
