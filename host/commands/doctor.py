"""`kemsoc doctor`."""

import argparse

from kemsoc.host import doctor
from kemsoc.host import options as shared
from kemsoc.host.terminal.output import print_table


def register(commands: shared.Commands) -> None:
    shared.add_command(commands, "doctor", "the state of the tools", _doctor)


def _doctor(_options: argparse.Namespace) -> int:
    findings = doctor.findings()
    sections = [
        [
            [item.name, item.purpose, item.version or ("MISSING" if required else "absent")]
            for item in findings
            if item.required == required
        ]
        for required in (True, False)
    ]
    print_table("Required tools, then optional ones", ("name", "purpose", "found"), sections, 3)
    for item in findings:
        if item.version is None:
            print(f"{'Problem' if item.required else 'Optional'}: {item.remedy}")
    ready = all(item.version is not None for item in findings if item.required)
    print("Ready to simulate." if ready else "Not ready to simulate.")
    return 0 if ready else 1
