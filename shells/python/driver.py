"""Runs rehearse's commands as Python's own REPL would.

Reads lines of "run JSON" and "say TEMPLATE". A command's first line is a comment
that names its mode. Up front it imports only modules that Python has loaded
already, so that a types.py in the page's folder cannot break it.
"""

import os
import sys

# Bound now, because the page may replace any builtin or module attribute.
from _codecs import unicode_escape_decode
from _signal import SIG_IGN, SIGINT, default_int_handler, signal  # type: ignore[import-not-found]
from builtins import (
    BaseException,
    Exception,
    SyntaxError,
    SystemExit,
    compile,
    eval,
    int,
    open,
    type,
)
from os import _exit, dup2, fstat, ftruncate, getpid, pread, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    from block import Blocks
    from marks import Marks

    REST = ""

FUTURE_FLAGS = 0x1400000  # annotations and barry_as_FLUFL
ONLY_AST = 0x400
TOP_LEVEL_AWAIT = 0x2000
IS_COROUTINE = 0x80
RUNS_LOOP = {"run_until_complete", "run_forever"}
MOST_ERROR_BYTES = 1 << 16
LIBRARY_PATH = [folder for folder in sys.path if folder]


def library(name: str) -> "Any":
    """Imports a standard module, whatever the page's folder holds."""
    path, sys.path = sys.path, LIBRARY_PATH
    try:
        return __import__(name)
    finally:
        sys.path = path


def compile_rest() -> None:
    """Defines what pasted blocks and other tools' marks need. Few pages have either."""
    if "Blocks" not in DRIVER:
        eval(compile(REST, "<string>", "exec"), DRIVER)


def text_of(line: bytes) -> str:
    """Reads a JSON string, whose escapes are all Python's too. The json module is slow to import."""
    return unicode_escape_decode(line[1:-2])[0].encode("latin-1", "replace").decode()


def flush(*streams: "Any") -> None:
    for stream in streams:
        try:
            stream.flush()
        except Exception:
            pass


class Repl:
    filename = "<stdin>"

    def __init__(self, divider: str) -> None:
        # Opens each part of a reply that is not the command's output.
        self.divider = divider
        self.namespace = sys.modules["__main__"].__dict__
        self.flags = 0
        self.on_interrupt = default_int_handler
        self.loop: Any = None
        self.replies = os.dup(1)
        self.errors: int | None = None
        self.blocks: Blocks | None = None
        self.options: list[str] = []  # Those of the present command.
        self.skip_reason = ""  # Once pytest.skip() has set it, nothing more runs.

    def compile(self, source: "Any", mode: str, flags: int = 0) -> "Any":
        flags |= self.flags | (0 if "hasNoLoop" in self.options else TOP_LEVEL_AWAIT)
        return compile(source, self.filename, mode, flags, True)

    def evaluate(self, source: "Any", mode: str) -> object:
        code: CodeType = self.compile(source, mode)
        self.flags |= code.co_flags & FUTURE_FLAGS
        if code.co_flags & IS_COROUTINE:
            return self.wait_for(eval(code, self.namespace))
        # asyncio.create_task needs a running loop, inside which no other could be run.
        names = code.co_names
        needs_loop = "create_task" in names and "asyncio" in names and RUNS_LOOP.isdisjoint(names)
        if needs_loop and "hasNoLoop" not in self.options:
            return self.wait_for(self.in_loop(code))
        return eval(code, self.namespace)

    async def in_loop(self, code: "CodeType") -> object:
        return eval(code, self.namespace)

    def wait_for(self, coroutine: "Any") -> object:
        if self.loop is None or self.loop.is_closed():
            self.loop = library("asyncio").new_event_loop()
        library("asyncio").set_event_loop(self.loop)
        task = self.loop.create_task(coroutine)
        try:
            return self.loop.run_until_complete(task)
        finally:
            task.cancel()  # It outlives an interrupt.

    def typed(self, source: str) -> None:
        try:
            self.evaluate(source, "single")
            return
        except SyntaxError as error:
            if self.own_frames(error) or not str(error.msg).startswith("multiple statements"):
                raise
        # Pasted under one prompt, as Python 3.13 allows.
        body = self.compile(source, "exec", ONLY_AST).body
        self.evaluate(library("_ast").Interactive(body), "single")

    def script(self, source: str) -> None:
        self.evaluate(source, "exec")

    def paste(self, request: str) -> None:
        compile_rest()
        self.blocks = self.blocks or Blocks(self)
        self.blocks.paste(request)

    def take_terminal(self, source: str) -> None:
        dup2(self.replies, 0)

    def program(self, source: str) -> None:
        """What `python -i SCRIPT` does before its first prompt."""
        sys.argv[:] = eval(source)
        sys.path[0] = os.path.dirname(os.path.realpath(sys.argv[0]))
        self.namespace["__file__"] = sys.argv[0]
        try:
            with open(sys.argv[0], "rb") as file:
                eval(compile(file.read(), sys.argv[0], "exec"), self.namespace)
        except SystemExit:
            pass

    def names_for_tests(self) -> "dict[str, Any]":
        compile_rest()
        return {"sys": sys, **self.namespace, "rehearse_marks": Marks(self.namespace)}

    def perform(self, mode: str, source: str) -> None:
        ignores = "IGNORE_WARNINGS" in self.options
        if not ignores and "SHOW_WARNINGS" not in self.options:
            return self.__getattribute__(mode)(source)  # type: ignore[no-any-return]
        warnings = library("warnings")
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("ignore" if ignores else "always")
            try:
                self.__getattribute__(mode)(source)
            finally:
                sys.stdout.writelines(f"{w.category.__name__}: {w.message}\n" for w in caught)

    def run(self, source: str, mode: str) -> int:
        """Returns the status. That of a test is 0 for true, 1 for false and 2 for an error."""
        if self.skip_reason and mode != "setup":
            return 0
        try:
            try:
                signal(SIGINT, self.on_interrupt)
                if mode == "test":
                    return 0 if eval(source.strip(), self.names_for_tests()) else 1
                self.perform(mode, source + "\n")
                return 0
            finally:
                self.on_interrupt = signal(SIGINT, SIG_IGN)
        except BaseException as caught:
            error = caught
        kinds = [kind.__name__ for kind in type(error).__mro__]
        if kinds[:2] == ["Skipped", "OutcomeException"] and "raises" not in self.options:
            self.skip_reason = f"pytest skipped it: {error}"
            return 0
        # Outside the handler, so that sys.exc_info() is empty, as it is at a prompt.
        self.report(error.with_traceback(self.own_frames(error)))
        return 2 if mode == "test" else 1

    def own_frames(self, error: BaseException) -> "Any":
        """The traceback from the page's first frame on."""
        frames = error.__traceback__
        while frames and (
            frames.tb_frame.f_globals is DRIVER
            or frames.tb_frame.f_globals.get("__package__") in ("asyncio", "importlib")
        ):
            frames = frames.tb_next
        return frames

    def report(self, error: BaseException) -> None:
        self.merge_errors()  # A traceback is the REPL's answer.
        if SystemExit in type(error).__mro__:
            raise error
        info = type(error), error, error.__traceback__
        sys.last_type, sys.last_value, sys.last_traceback = info
        sys.last_exc = error  # type: ignore[attr-defined,unused-ignore]
        try:
            sys.excepthook(*info)
        except Exception:
            sys.__excepthook__(*info)

    def split_errors(self) -> None:
        if self.errors is None:
            path = os.path.join(os.environ.get("TMPDIR") or "/tmp", self.divider)
            self.errors = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL | os.O_APPEND, 0o600)
            os.unlink(path)
        dup2(self.errors, 2)

    def merge_errors(self) -> None:
        if self.errors is not None:
            flush(sys.stderr)
            dup2(self.replies, 2)

    def divide(self, name: str, text: str = "") -> None:
        """Opens a named part of the reply, after all that has been printed."""
        flush(sys.stderr, sys.stdout)
        with open(self.replies, "wb", closefd=False) as replies:
            replies.write(f"{self.divider}{name}:{text}".encode(errors="replace"))

    def finish(self) -> None:
        if self.blocks:
            self.blocks.finish()
        flush(sys.stderr, sys.stdout)
        self.merge_errors()
        if self.skip_reason:
            self.divide("skipped", self.skip_reason)
        if text := self.take_errors():
            self.divide("errors", text)

    def take_errors(self) -> str:
        if self.errors is None or not (size := fstat(self.errors).st_size):
            return ""
        text = pread(self.errors, MOST_ERROR_BYTES, max(0, size - MOST_ERROR_BYTES))
        ftruncate(self.errors, 0)
        return text.decode(errors="replace")

    def answer(self, requests: "Any") -> None:
        status, pid = 0, getpid()
        for request in requests:
            verb, _, argument = request.partition(b" ")
            if verb == b"say":
                write(self.replies, argument.replace(b"%d", b"%d" % status))
                continue
            heading, _, source = text_of(argument).partition("\n")
            _, mode, *self.options = heading.split()
            if "splitsErrors" in self.options:
                self.split_errors()
            status = self.run(source, mode)
            if getpid() != pid:  # A forked child must neither answer nor read.
                flush(sys.stderr, sys.stdout)
                _exit(0)
            self.finish()


def serve(make_repl: "Any") -> None:
    requests = open(os.dup(0), "rb")
    null = os.open(os.devnull, os.O_RDONLY)
    os.dup2(null, 0)
    os.close(null)
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(line_buffering=True, write_through=False)  # type: ignore[union-attr]
    os.environ["PYTHONUNBUFFERED"] = "1"  # For child Pythons alone.
    repl = make_repl(*sys.argv[1:])
    sys.argv[:], sys.ps1, sys.ps2 = [""], ">>> ", "... "
    signal(SIGINT, SIG_IGN)
    repl.answer(requests)


DRIVER = globals()
