"""An argument parser that never silently ignores an option.

If an option is given twice, argparse keeps only the last value. Here an option that takes a list
collects both, and for any other option a second, different value is an error.
"""

import argparse
from typing import Any


class Parser(argparse.ArgumentParser):
    """Its namespaces also have `given`, the names of the options on the command line."""

    def __init__(self, **settings: Any) -> None:
        # Abbreviations would break as soon as a later release adds an option.
        super().__init__(allow_abbrev=False, **settings)
        self.set_defaults(given=frozenset())
        for name, action in ((None, _Store), ("store", _Store), ("append", _Append)):
            self.register("action", name, action)
        self.register("action", "store_true", _Flag)


class _Recorded(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        is_repeat = self.dest in namespace.given
        earlier = getattr(namespace, self.dest)
        setattr(
            namespace, self.dest, self.again(earlier, values) if is_repeat else self.first(values)
        )
        if option_string:
            namespace.given |= {self.dest}

    def first(self, values: Any) -> Any:
        return values

    def again(self, earlier: Any, values: Any) -> Any:
        return earlier


class _Store(_Recorded):
    def again(self, earlier: Any, values: Any) -> Any:
        if isinstance(values, list):
            return earlier + values
        if values != earlier:
            # The values are not quoted, since one may be a secret exponent.
            raise argparse.ArgumentError(self, "takes one value, and was given two different ones")
        return earlier


class _Append(_Recorded):
    def first(self, values: Any) -> Any:
        return [values]

    def again(self, earlier: Any, values: Any) -> Any:
        return [*earlier, values]


class _Flag(_Recorded):
    def __init__(self, default: bool = False, **settings: Any) -> None:
        super().__init__(nargs=0, default=default, **settings)

    def first(self, values: Any) -> Any:
        return True
