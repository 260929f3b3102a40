"""A value in a template stays text, in Tcl and in HTML."""

import subprocess

import pytest

from kemsoc.support.templates import render


@pytest.mark.parametrize("text", ["", "a b\n\tc", '[exit 3]; $x "{" \\', "xczu7ev-ffvc1156-2-e"])
def test_tcl_reads_a_word_back_as_it_was(tmp_path, text):
    template = tmp_path / "script.tcl.j2"
    template.write_text("puts -nonewline stdout {{ text | tcl_word }}\n")
    script = render(template, text=text)
    assert subprocess.check_output(["tclsh"], input=script, text=True) == text


def test_only_html_is_escaped(tmp_path):
    texts = []
    for name in ("page.html.j2", "header.h.j2"):
        (tmp_path / name).write_text("{{ text }}")
        texts.append(render(tmp_path / name, text='<b a="&">'))
    assert texts == ["&lt;b a=&quot;&amp;&quot;&gt;", '<b a="&">']
