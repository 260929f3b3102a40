"""Building the sources that a user hands to `kemsoc run`."""

from collections.abc import Callable, Sequence
from pathlib import Path

from kemsoc.firmware import build
from kemsoc.firmware.image import Image
from kemsoc.firmware.scheme import Scheme
from kemsoc.sim import machines
from kemsoc.soc.design import Design
from kemsoc.support import cache, files
from kemsoc.support.errors import RunError, UsageError

SUFFIXES = (".c", ".S", ".s")
SIZE_LIMIT = 16 * 2**20


def build_image(
    design: Design,
    scheme: Scheme,
    sources: Sequence[Path],
    flags: Sequence[str],
    warn: Callable[[str], None],
) -> Image:
    build.target_of(design).tool("gcc")
    cache.check_cache()
    with cache.plain_workdir() as folder:
        readable = [_readable(source, folder / str(place)) for place, source in enumerate(sources)]
        beside = [f"-iquote{source.absolute().parent}" for source in sources]
        # Hosted, so that main may end without a return.
        app_flags = ["-fhosted", *build.WARNINGS, *beside, *flags]
        try:
            return build.build_afresh(
                build.Recipe(design, [scheme], readable, machines.ram_bytes(design), app_flags),
                warn,
            )
        except RunError as error:
            raise UsageError(str(error)) from None


def _readable(source: Path, folder: Path) -> Path:
    """The file itself, or a copy if it is in an encoding that the compiler does not take."""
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
