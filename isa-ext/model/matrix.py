"""Matrix products with the panel M."""

from collections import defaultdict

from kemsoc.isa.model.formats import fields
from kemsoc.isa.model.hashes import HashCommands
from kemsoc.isa.model.polynomials import signed


class MatrixCommands(HashCommands):
    """The model has no capacity, so its columns do not wrap around as the engine's do."""

    def __init__(self) -> None:
        super().__init__()
        self._panel: defaultdict[tuple[int, int], int] = defaultdict(int)

    def _vector(self, a: int, squeezes: int) -> list[int]:
        if squeezes:
            return fields(self.squeeze(2 * self.n), 16, self.n)
        return self.registers[a][: self.n]

    def panel_dot(self, d: int, a: int, squeezes: int, row: int) -> None:
        vector, target = self._vector(a, squeezes), self.registers[d]
        for k in range(8):
            total = sum(self._panel[k, j] * x for j, x in enumerate(vector))
            target[8 * row + k] = signed(target[8 * row + k] + total)

    def panel_outer(self, a: int, b: int, adds: int, squeezes: int, row: int) -> None:
        for j, x in enumerate(self._vector(a, squeezes)):
            for k in range(8):
                product = self.registers[b][8 * row + k] * x
                self._panel[k, j] = signed(product + adds * self._panel[k, j])

    def panel_load(self, a: int, tile: int) -> None:
        for i in range(self.n):
            self._panel[i % 8, 8 * tile + i // 8] = self.registers[a][i]

    def panel_store(self, d: int, tile: int) -> None:
        self._set(d, [self._panel[i % 8, 8 * tile + i // 8] for i in range(self.n)])

    def panel_row(self, d: int, line: int) -> None:
        self._set(d, [self._panel[line, j] for j in range(self.n)])
