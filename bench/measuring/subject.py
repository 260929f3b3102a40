"""A firmware image, with the design and the scheme that it is measured on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from kemsoc.firmware import known_answers
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain.image import Image
from kemsoc.soc.design import Design

OURS = "kemsoc"


@dataclass(frozen=True)
class Subject:
    """`implementation` says whose code `image` holds, and `check` raises at a wrong answer."""

    design: Design
    scheme: Scheme
    image: Image
    implementation: str = OURS
    check: Callable[[Scheme, int, Mapping[str, bytes], str], None] = known_answers.check

    @property
    def label(self) -> str:
        maker = self.design.label if self.implementation == OURS else self.implementation
        return f"{self.scheme.name} on {maker}"
