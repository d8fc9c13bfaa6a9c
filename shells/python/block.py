"""Runs a pasted block as the file that a reader would save. It shares the names of driver.py."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from driver import ONLY_AST, Repl, library
    from watch import Instrumenter, Watch, ast
    from workers import Workers

FILE_NAME = "block.py"
# A thread or process that is still busy after this many seconds is taken for one that a later block stops.
THREAD_SECONDS = 2
# A thread that is in one of these waits for work, as a server does.
IDLE_IN = ("selectors", "socket", "concurrent.futures.thread")
dumps, loads = library("json").dumps, library("json").loads


def file_lifetime(namespace: "dict[str, Any]") -> "Iterator[None]":
    """Does what Python does before a file's first line, yields, and does what follows its last."""
    threads, processes = {*sys._current_frames()}, child_processes()
    atexit, exit_calls = library("atexit"), []
    register, unregister = atexit.register, atexit.unregister

    def own_register(function: "Any", /, *args: object, **keywords: object) -> "Any":
        """The page's functions run when the block ends. A library's must wait for the last block."""
        if sys._getframe(1).f_globals is not namespace:
            return register(function, *args, **keywords)
        exit_calls.append((function, args, keywords))
        return function

    def own_unregister(function: "Any") -> None:
        exit_calls[:] = [each for each in exit_calls if each[0] != function]
        unregister(function)

    atexit.register, atexit.unregister = own_register, own_unregister
    has_file = "__file__" in namespace
    namespace.setdefault("__file__", os.path.abspath(FILE_NAME))
    if sys.argv == [""]:
        sys.argv[0] = FILE_NAME
    yield
    atexit.register, atexit.unregister = register, unregister
    if not has_file:
        namespace.pop("__file__", None)
    if sys.argv == [FILE_NAME]:
        sys.argv[0] = ""
    if "threading" in sys.modules:
        join_all_but(threads, processes)
    for function, args, keywords in reversed(exit_calls):
        try:
            function(*args, **keywords)
        except Exception:
            library("traceback").print_exc()


def join_all_but(threads: "set[int]", processes: "set[Any]") -> None:
    clock = library("time").monotonic
    deadline = clock() + THREAD_SECONDS
    for thread in sys.modules["threading"].enumerate():
        is_own = thread.ident not in threads and not thread.daemon
        while is_own and clock() < deadline and is_busy(thread):
            thread.join(0.01)
    for process in child_processes() - processes:
        process.join(max(0, deadline - clock()))


def child_processes() -> "set[Any]":
    """Those of multiprocessing that Python waits for before it ends."""
    module = sys.modules.get("multiprocessing.process")
    children = module.active_children() if module else []
    return {each for each in children if not each.daemon}


def is_busy(thread: "Any") -> bool:
    frame = sys._current_frames().get(thread.ident)
    return frame is not None and frame.f_globals.get("__name__") not in IDLE_IN


class Blocks:
    """Serves the requests for pasted blocks, which protocol.ts writes."""

    def __init__(self, repl: Repl) -> None:
        self.repl, self.watch, self.workers = repl, Watch(), Workers()
        self.lifetime: Iterator[None] | None = None  # That of the running block.
        self.statements: dict[int, list[Any]] = {}  # Its top-level ones, by their first lines.
        self.is_last = False
        self.reply: dict[str, Any] = {}

    def paste(self, text: str) -> None:
        request, repl, pid = loads(text), self.repl, os.getpid()
        if not self.lifetime:
            self.lifetime = file_lifetime(repl.namespace)
            next(self.lifetime)
        self.is_last = request["isLast"] or request["mode"] == "end"
        if request["mode"] == "end":
            return
        self.watch.hears_errors = repl.errors is None
        repl.filename = f"<block {len(self.workers.earlier) + 1}>"
        try:
            if "source" in request:
                self.load(request["source"], request["watched"])
            self.step(request)
        except SystemExit as stop:
            if os.getpid() != pid:
                raise
            self.exit(stop.code)
        except BaseException as error:
            recordings = self.watch.showing(error)
            if "raises" in repl.options or not recordings:
                raise
            # Whether the block goes on depends on the error that the page shows there.
            self.reply["recordings"] = recordings
        finally:
            repl.filename = Repl.filename

    def load(self, source: str, lines: "list[Any]") -> None:
        """Compiles all of it first, since a file with a syntax error runs nothing."""
        self.workers.source, self.statements, texts = source, {}, source.split("\n")
        # With its source in the cache, `inspect` and warnings can show it.
        entry = len(source), None, [f"{text}\n" for text in texts], self.repl.filename
        for name in self.repl.filename, os.path.abspath(FILE_NAME):
            library("linecache").cache[name] = entry
        module = self.parse(texts, lines)
        if docstring := ast.get_docstring(module, clean=False):
            self.repl.namespace["__doc__"] = docstring
        # The result of a top-level statement is its reply, in which a child's output is seen too.
        if lines := [line for line in lines if line["kind"] != "top" or line["isRemark"]]:
            Instrumenter(self.watch, texts, lines).rewrite(module)
        for each in module.body:
            self.statements.setdefault(each.lineno, []).append(each)

    def parse(self, texts: "list[str]", lines: "list[Any]") -> "Any":
        """A statement that the page shows with a SyntaxError raises it only in its turn."""
        try:
            module = self.repl.compile("\n".join(texts) + "\n", "exec", ONLY_AST)
            # Each statement is compiled again in its turn, and warns then.
            with library("warnings").catch_warnings(record=True):
                self.repl.compile(module, "exec")
            return module
        except SyntaxError as error:
            for at, line in enumerate(lines):
                start, end = line["from"], line["to"]
                is_shown = line["kind"] == "top" and line["switches"]["raises"]
                if is_shown and start < (error.lineno or 0) <= end:
                    code = "\n".join(texts[start:end])
                    own = [f"compile({code!r}, '<stdin>', 'exec')", *[""] * (end - start - 1)]
                    return self.parse(texts[:start] + own + texts[end:], lines[at + 1 :])
            raise

    def step(self, request: "Any") -> None:
        numbers = range(request["from"] + 1, request["to"] + 1)
        body = [each for number in numbers for each in self.statements.get(number, ())]
        if self.watch.records:
            with self.watch.caller() as caller:
                value = self.run(body)
            if self.watch.is_shown_inside:
                self.reply["own"] = caller.record.text
        else:
            value = self.run(body)
        if request["mode"] == "result" and body:
            self.show_result(body[-1], value)
        elif request["mode"] == "cell" and not request["isQuiet"]:
            sys.displayhook(value)

    def run(self, body: "list[Any]") -> object:
        """Returns the value of the last statement, if that is an expression."""
        last = body[-1] if body else None
        rest = body[:-1] if isinstance(last, ast.Expr) else body[:]
        while rest and type(rest[0]) is ast.Expr and type(rest[0].value) is ast.Constant:
            del rest[0]  # It would be taken for the docstring.
        self.repl.evaluate(ast.Module(rest, []), "exec")
        if last and isinstance(last, ast.Expr):
            return self.repl.evaluate(ast.Expression(last.value), "eval")
        return self.watch.value if getattr(last, "is_expression", False) else None

    def show_result(self, last: "Any", value: object) -> None:
        """Prints the value apart, since it counts only if nothing else was printed."""
        fields = vars(last)
        target = fields.get("targets", [fields.get("target")])[0]
        if type(target) is ast.Name and fields.get("value"):
            value = eval(target.id, self.repl.namespace)
        elif type(last) is not ast.Expr:
            return
        self.repl.divide("value")
        if value is None:
            sys.stdout.write("None\n")
        sys.displayhook(value)
        self.repl.divide("later")

    def exit(self, code: object) -> None:
        """Ends the block, and keeps its names for the next."""
        if code is not None and not isinstance(code, int):
            sys.stderr.write(f"{code}\n")
            code = 1
        self.is_last = True
        self.reply.update(endsBlock=True, exitCode=(code or 0) & 0xFF)

    def finish(self) -> None:
        """Follows any command, and its traceback. A typed one may have run a watched line too."""
        if self.lifetime and self.is_last:
            self.lifetime = next(self.lifetime, None)
            self.workers.end_block()
        if self.repl.skip_reason:
            self.watch.entered.clear()
        reply, self.reply = {**self.reply, **({} if self.lifetime else self.watch.news())}, {}
        if reply:
            self.repl.divide("reply", dumps(reply) + "\n")
