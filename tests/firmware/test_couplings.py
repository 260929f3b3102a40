"""The links agree with the couplings' modules, and with the C code that tests their properties."""

import re

import pytest

from kemsoc.firmware.toolchain.compiler import SOURCES
from kemsoc.soc.couplings import BY_NAME


@pytest.mark.parametrize("name", [name for name, coupling in BY_NAME.items() if coupling.link])
def test_the_module_and_the_link_agree_on_custom_instructions(name):
    coupling = BY_NAME[name]
    header = (SOURCES / "links" / coupling.link.header).read_text()
    assert f"#define LINK_USES_CUSTOM_INSTRUCTIONS {coupling.uses_custom_instructions:d}" in header


def test_c_code_tests_only_the_properties_that_the_interface_lists():
    """The preprocessor takes an unknown macro for 0, so a misspelt property would go unnoticed."""
    listed = set(re.findall(r"\bLINK_\w+", (SOURCES / "links" / "link.h").read_text()))
    tested = {
        macro
        for path in [*SOURCES.rglob("*.[ch]"), *(SOURCES.parent / "bench").glob("*.c")]
        for line in re.findall(r"(?m)^#\s*(?:el)?if.*", path.read_text())
        for macro in re.findall(r"\bLINK_\w+", line)
    }
    assert tested <= listed
    assert "LINK_HAS_MOVER" in tested
