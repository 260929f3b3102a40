"""The reference page's meaning of the panel's commands and of sampling by a table."""

import collections


def _word(value):
    return (value + (1 << 15)) % (1 << 16) - (1 << 15)


class MatrixCommands:
    """A part of `Engine`. Columns do not wrap here."""

    @property
    def panel(self):
        return vars(self).setdefault("_panel", collections.defaultdict(int))

    def _vector(self, a, squeezes):
        if not squeezes:
            return self.registers[a][: self.n]
        data = self.squeeze(2 * self.n)
        return [data[i] + 256 * data[i + 1] for i in range(0, len(data), 2)]

    def panel_dot(self, d, a, squeezes, row):
        vector, target = self._vector(a, squeezes), self.registers[d]
        for k in range(8):
            total = sum(self.panel[k, j] * x for j, x in enumerate(vector))
            target[8 * row + k] = _word(target[8 * row + k] + total)

    def panel_outer(self, a, b, adds, squeezes, row):
        for j, x in enumerate(self._vector(a, squeezes)):
            for k in range(8):
                product = self.registers[b][8 * row + k] * x
                self.panel[k, j] = _word(product + adds * self.panel[k, j])

    def panel_load(self, a, tile):
        for i in range(self.n):
            self.panel[i % 8, 8 * tile + i // 8] = self.registers[a][i]

    def panel_store(self, d, tile):
        self._set(d, [self.panel[i % 8, 8 * tile + i // 8] for i in range(self.n)])

    def panel_row(self, d, line):
        self._set(d, [self.panel[line, j] for j in range(self.n)])

    def sample_table(self, d, a, b, entries):
        bounds = [bound % (1 << 16) for bound in self.registers[b][:entries]]
        words = [word % (1 << 16) for word in self.registers[a][: self.n]]
        self._set(d, [(-1) ** w * sum(bound < w // 2 for bound in bounds) for w in words])
