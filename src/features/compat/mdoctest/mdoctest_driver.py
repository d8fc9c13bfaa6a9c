"""Runs commands as mdoctest would. It is sent after driver.py, and shares its names."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from driver import Repl, library


class MdoctestRepl(Repl):
    """Only sys.stdout counts, and an exception shows as mdoctest records it."""

    def __init__(self, divider: str) -> None:
        super().__init__(divider)
        self.reset("")
        sys.stdout = open(os.dup(1), "w", buffering=1, encoding="utf-8")
        null = os.open(os.devnull, os.O_WRONLY)
        os.dup2(null, 1)
        os.dup2(null, 2)

    def reset(self, source: str) -> None:
        self.namespace = {"__name__": "__mdoctest__"}

    def report(self, error: BaseException) -> None:
        last = library("traceback").format_exception_only(type(error), error)[-1]
        sys.stdout.write("Traceback (most recent call last):\n  ...\n" + last)
