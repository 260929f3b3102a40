"""Checks the fields of a JSON object against their types."""

from collections.abc import Mapping
from typing import Any


class FieldError(Exception):
    """Its text names the field and the cause. The caller adds the name of the file."""


def checked(content: object, types: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields that `types` names, and leave out any others."""
    # Imported here, because most commands read no results.
    import msgspec

    if not isinstance(content, dict):
        raise FieldError("it is not a JSON object")
    for name, expected in types.items():
        if name not in content:
            raise FieldError(f"it has no field {name!r}")
        try:
            msgspec.convert(content[name], expected)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise FieldError(f"{name} cannot be {content[name]!r:.80} ({error!s:.160})") from None
    return {name: content[name] for name in types}
