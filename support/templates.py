"""Fills in the Jinja2 templates from which kemsoc writes C, Tcl and pages.

A template is a file `NAME.j2`. In one named `NAME.html.j2`, every value is escaped. Three filters
write values in the syntax of C and Tcl: `c_array`, `c_bytes` and `tcl_word`.
"""

import functools
import html
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import jinja2


def render(template: Path, /, **values: object) -> str:
    """The template may include others from its own folder."""
    environment = _environment(template.parent, template.name.endswith(".html.j2"))
    return environment.get_template(template.name).render(values)


def c_array(values: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, values)) + "}"


def c_bytes(data: bytes) -> str:
    return c_array(f"{byte:#04x}" for byte in data)


def tcl_word(value: object) -> str:
    """One word that Tcl reads back as this text, with no substitution."""
    escaped = re.sub(r'[\s"$;\[\]{}\\]', lambda match: f"\\u{ord(match[0]):04x}", str(value))
    return escaped or "{}"


@functools.cache
def _environment(folder: Path, is_html: bool) -> "jinja2.Environment":
    # Imported here, because it is slow to load and many commands generate nothing.
    import jinja2
    from markupsafe import Markup

    def escaped(value: object) -> Markup:
        # A page's tables are escaped by `html.escape`, and Jinja2 would spell quotes differently.
        return value if isinstance(value, Markup) else Markup(html.escape(str(value)))

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=is_html,
        finalize=escaped if is_html else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(c_array=c_array, c_bytes=c_bytes, tcl_word=tcl_word)
    return environment
