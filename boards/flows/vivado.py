"""Running Vivado on a project in its output folder."""

from pathlib import Path

from kemsoc.support import files, tools
from kemsoc.support.errors import RunError

# The files that a run produces. Only the Zynq design has the last two.
_PRODUCTS = (".bit", ".xsa", ".stamp")


def is_installed() -> bool:
    try:
        return bool(tools.require("vivado"))
    except RunError:
        return False


def make_bitstream(bitstream: Path) -> bytes:
    """Vivado writes in place, so the earlier products are put back if it fails or is stopped."""
    folder, arguments = bitstream.parent, ["-mode", "batch", "-source", f"{bitstream.stem}.tcl"]
    try:
        vivado = tools.require("vivado")
    except RunError as error:
        raise RunError(
            f"{error}. The project is complete: in {folder}, run vivado {' '.join(arguments)}"
            "\nFor the area without Vivado, give --estimate instead of --build."
        ) from None

    products = [bitstream.with_suffix(suffix) for suffix in _PRODUCTS]
    earlier = {path: path.read_bytes() for path in products if path.is_file()}
    written_before = _time_of_writing(bitstream)
    try:
        tools.run([vivado, *arguments], what="Vivado", cwd=folder)
        if _time_of_writing(bitstream) in (None, written_before):
            raise RunError(f"Vivado ended without writing {bitstream}: see its vivado.log")
    except BaseException:
        files.write_all([files.Output(path, data) for path, data in earlier.items()])
        for path in set(products) - set(earlier):
            path.unlink(missing_ok=True)
        raise
    return bitstream.read_bytes()


def _time_of_writing(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.is_file() else None
