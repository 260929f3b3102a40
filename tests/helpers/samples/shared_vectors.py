"""Known-answer files from outside implementations. The repository holds only their digests."""

from pathlib import Path

_FOLDER = Path(__file__).resolve().parents[4] / "shared" / "vectors"


def vector_path(name: str) -> Path | None:
    """The file of a scheme ("ntruhrss701" or "ntruhrss701.rsp"), if it lies beside the checkout."""
    path = _FOLDER / (name if Path(name).suffix else f"{name}.rsp")
    return path if path.is_file() else None
