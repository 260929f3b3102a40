"""A user's own firmware."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import build, compiler, library
from kemsoc.firmware.toolchain.compiler import Warn
from kemsoc.firmware.toolchain.image import Image
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.soc.design import Design
from kemsoc.support import cache, files
from kemsoc.support.errors import UsageError

SUFFIXES = (".c", ".S", ".s", ".a")
SIZE_LIMIT = 16 * 2**20


@dataclass(frozen=True)
class Program:
    """`hashes` run on the engine. With None, the offload level decides."""

    sources: Sequence[Path]
    flags: Sequence[str] = ()
    hashes: frozenset[str] | None = None

    def image(
        self,
        design: Design,
        schemes: Sequence[Scheme],
        ram_bytes: int,
        clock_hz: int,
        warn: Warn = None,
    ) -> Image:
        cache.check_cache()
        with cache.plain_workdir() as folder:
            readable = [_readable(s, folder / str(place)) for place, s in enumerate(self.sources)]
            beside = [f"-iquote{source.absolute().parent}" for source in self.sources]
            # -fhosted lets main end without a return statement.
            flags = ["-fhosted", *compiler.WARNINGS, *dict.fromkeys(beside)]
            flags += [f"-DPLATFORM_CLOCK_HZ={clock_hz}u"] * (not design.is_zynq) + [*self.flags]
            hashes = library.offloaded_hashes(design) if self.hashes is None else self.hashes
            recipe = Recipe(design, schemes, readable, ram_bytes, flags, hashes=hashes)
            return build.build_afresh(recipe, warn)

    def hashes_on_engine(self, design: Design, image: Image) -> frozenset[str]:
        """The hashes that were asked for, or else the offloaded ones that the image calls."""
        if self.hashes is not None:
            return self.hashes
        return library.offloaded_hashes(design) & library.called_hashes(image)

    def digests(self) -> dict[str, str]:
        """A short digest of each source, by its name."""
        contents = ((s, files.read_limited(s, SIZE_LIMIT, "source file")) for s in self.sources)
        return {source.name: cache.digest(data.hex())[:12] for source, data in contents}


def _readable(source: Path, folder: Path) -> Path:
    """The file itself, or a copy if it is in an encoding that the compiler does not take."""
    if source.suffix == ".a":
        if not files.read_limited(source, SIZE_LIMIT, "archive").startswith(b"!<"):
            raise UsageError(f"{source} is not an archive of objects, as `ar` makes them")
        return source.absolute()
    text = files.read_text(source, SIZE_LIMIT, "source file")
    if source.suffix not in SUFFIXES:
        raise UsageError(
            f"{source} is not a source file: its name must end in {', '.join(SUFFIXES)}"
        )
    if b"\0" not in files.read_limited(source, SIZE_LIMIT, "source file"):
        return source.absolute()
    folder.mkdir()
    (folder / source.name).write_text(text, "utf-8")
    return folder / source.name
