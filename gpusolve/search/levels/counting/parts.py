"""Work off the chunks of a grouped sweep, which are parts of its middle level's tallies."""

from collections.abc import Iterator
from functools import partial

from gpusolve.search import tuning
from gpusolve.search.levels.counting.graph import Graph, Part
from gpusolve.search.levels.counting.ledger import Chunk, Ledger
from gpusolve.search.levels.space import slowness


class Parts:
    met_solution = False  # a part knows only when it is finished

    def __init__(self, graph: Graph, middle: int) -> None:
        self.graph, self.middle, self.resources = graph, middle, graph.space.resources
        self.most_tallies = 1 << 62  # in one part; lowered when a part runs out of memory
        # Parts repeat much of each other's work, so they are as large as they may be.
        roomy = tuning.PART_WORK_PER_BYTE * self.resources.memory if self.resources.long_chunks else 0
        self.most_flow = max(graph.space.cores * tuning.PART_WORK, roomy)

    def first(self) -> list[Chunk]:
        return [] if self.graph.empty else [Part(0, self.graph.tallies.size)]

    def _tallies(self, chunk: Chunk) -> int:
        assert isinstance(chunk, Part)
        return len(self.graph.codes(chunk, self.middle))

    def _flow(self, chunk: Chunk) -> int:
        return len(self.graph.links[self.middle][0]) * self._tallies(chunk)

    def share(self, chunk: Chunk) -> float:
        return self._tallies(chunk) / len(self.graph.tallies.levels[self.middle])

    def work(self, chunk: Chunk) -> float:
        rows = (tuning.CALL + tuning.ALL_ROWS * self._flow(chunk)) * slowness(self.resources)
        return rows + self.graph.tally_work

    def halves(self, chunk: Chunk) -> list[Chunk]:
        assert isinstance(chunk, Part)
        return list(self.graph.halves(chunk, self.middle))

    def _too_large(self, chunk: Chunk) -> bool:
        tallies = self._tallies(chunk)
        most = min(self.most_tallies, self.resources.widest or tallies)
        return tallies > 1 and (tallies > most or self._flow(chunk) > self.most_flow)

    def next_work(self, ledger: Ledger) -> float:
        """That of the next part, or of as much of it as will be counted at once."""
        longest = self.graph.space.cores * tuning.PART_WORK * tuning.ALL_ROWS * slowness(self.resources)
        return min(self.work(ledger.pending[-1]), longest + self.graph.tally_work)

    def run(self, ledger: Ledger) -> Iterator[float]:
        while ledger.pending:
            part = ledger.pending[-1]
            assert isinstance(part, Part)
            if self._too_large(part):
                ledger.pending[-1:] = self.halves(part)
                continue
            try:
                found = self.graph.count(part, self.middle, partial(self._report, ledger))
            except MemoryError:
                if (tallies := self._tallies(part)) < 2:
                    raise
                self.most_tallies = tallies * 3 // 4
                continue
            ledger.total, ledger.pending = ledger.total + found, ledger.pending[:-1]
            yield self.work(part)

    def _report(self, ledger: Ledger, done: float, span: float) -> None:
        """A part can take seconds, so it moves the progress bar by itself."""
        resources = self.resources
        if resources.progress and resources.moves_bar:
            share, before = self.share(ledger.pending[-1]), 1 - sum(map(self.share, ledger.pending))
            if (fraction := max(0.0, before) + share * done) >= resources.shown:  # a rival may be further
                resources.report(resources.stage.stage, fraction, share * span)
