"""A real OpenSSL, for the tests that exchange files with it."""

import os
import shutil
import subprocess

import pytest


def openssl_in(folder):
    """A function that runs it in `folder`, and returns its output. Without one, the test skips."""

    def run(*arguments):
        options = {"cwd": folder, "capture_output": True, "check": True}
        return subprocess.run([program, *arguments], **options).stdout

    program = os.environ.get("KEMSOC_OPENSSL") or shutil.which("openssl")
    if not program or b"ML-KEM" not in run("list", "-kem-algorithms"):
        pytest.skip("no OpenSSL of version 3.5 or later is on PATH or in $KEMSOC_OPENSSL")
    return run
