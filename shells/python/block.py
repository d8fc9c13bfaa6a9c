"""Runs a pasted block as the file that a reader would save. It shares the names of driver.py."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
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


class Block:
    """One block, from its first statement until its end."""

    def __init__(self, repl: Repl, watch: Watch, filename: str) -> None:
        self.repl, self.watch, self.filename = repl, watch, filename
        self.statements: dict[int, list[Any]] = {}  # By their first lines.
        self.keys: dict[int, list[int]] = {}  # The ids that each makes due, by its line.
        self.threads, self.processes = {*sys._current_frames()}, child_processes()
        self.exit_calls: list[Any] = []
        self.undo: list[Any] = []
        if "__file__" not in repl.namespace:
            repl.namespace["__file__"] = os.path.abspath(FILE_NAME)
            self.undo.append(lambda: repl.namespace.pop("__file__", None))
        if sys.argv == [""]:
            sys.argv[0] = FILE_NAME

    def load(self, source: str, lines: "list[Any]") -> None:
        """Compiles all of it first, since a file with a syntax error runs nothing."""
        texts = source.split("\n")
        # With its source in the cache, `inspect` and warnings can show it.
        entry = len(source), None, [f"{text}\n" for text in texts], self.filename
        for name in self.filename, os.path.abspath(FILE_NAME):
            library("linecache").cache[name] = entry
        module = self.parse(texts, lines)
        if docstring := ast.get_docstring(module, clean=False):
            self.repl.namespace["__doc__"] = docstring
        if "atexit" in source:
            self.take_exit_calls(library("atexit"))
        for line in lines:
            text = texts[line["from"]]
            line["indent"] = len(text) - len(text.lstrip())
        # The result of a top-level statement is its reply, in which a child's output is seen too.
        lines = [line for line in lines if line["kind"] != "top" or line["isRemark"]]
        if lines:
            instrumenter = Instrumenter(self.watch, lines)
            for each in module.body:
                self.keys.setdefault(each.lineno, []).extend(instrumenter.visit(each))
            instrumenter.wrap_statements(module.body, False)
        self.statements = {}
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
                is_shown = line["kind"] == "top" and line.get("switches", {}).get("raises")
                if is_shown and start < (error.lineno or 0) <= end:
                    code = "\n".join(texts[start:end])
                    own = [f"compile({code!r}, '<stdin>', 'exec')", *[""] * (end - start - 1)]
                    return self.parse(texts[:start] + own + texts[end:], lines[at + 1 :])
            raise

    def take_exit_calls(self, atexit: "Any") -> None:
        """The page's own run when the block ends. A library's must wait for the last block."""
        register, unregister = atexit.register, atexit.unregister

        def own_register(function: "Any", *args: object, **keywords: object) -> "Any":
            if sys._getframe(1).f_globals is not self.repl.namespace:
                return register(function, *args, **keywords)
            self.exit_calls.append((function, args, keywords))
            return function

        def own_unregister(function: "Any") -> None:
            self.exit_calls = [each for each in self.exit_calls if each[0] != function]
            unregister(function)

        atexit.register, atexit.unregister = own_register, own_unregister
        self.undo.append(lambda: vars(atexit).update(register=register, unregister=unregister))

    def run(self, start: int, end: int) -> "tuple[Any, object]":
        """Runs the statements on these lines. Returns the last, and its value if it is an expression."""
        numbers = range(start + 1, end + 1)
        body = [each for line in numbers for each in self.statements.get(line, ())]
        self.watch.enter(*[key for line in numbers for key in self.keys.get(line, ())])
        last = body[-1] if body else None
        value = body.pop().value if type(last) is ast.Expr else None
        while body and type(body[0]) is ast.Expr and type(body[0].value) is ast.Constant:
            del body[0]  # It would be taken for the docstring.
        self.repl.evaluate(ast.Module(body, []), "exec")
        if value:
            return last, self.repl.evaluate(ast.Expression(value), "eval")
        return last, self.watch.value if getattr(last, "is_expression", False) else None

    def end(self) -> None:
        """What Python does when it has run a file's last line."""
        while self.undo:
            self.undo.pop()()
        if sys.argv == [FILE_NAME]:
            sys.argv[0] = ""
        if "threading" in sys.modules:
            self.join()
        while self.exit_calls:
            function, args, keywords = self.exit_calls.pop()
            try:
                function(*args, **keywords)
            except Exception:
                library("traceback").print_exc()

    def join(self) -> None:
        """Waits for the threads and processes that the block has started."""
        clock = library("time").monotonic
        deadline = clock() + THREAD_SECONDS
        for thread in sys.modules["threading"].enumerate():
            is_own = thread.ident not in self.threads and not thread.daemon
            while is_own and clock() < deadline and is_busy(thread):
                thread.join(0.01)
        for process in child_processes() - self.processes:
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
    """Serves the requests for pasted blocks, which pasteRequest in protocol.ts writes."""

    def __init__(self, repl: Repl) -> None:
        self.repl, self.watch, self.workers = repl, Watch(), Workers()
        self.block: Block | None = None
        self.is_last = False
        self.reply: dict[str, Any] = {}

    def paste(self, text: str) -> None:
        request, repl, pid = loads(text), self.repl, os.getpid()
        if not self.block:
            self.block = Block(repl, self.watch, f"<block {len(self.workers.earlier) + 1}>")
        self.is_last = request["isLast"]
        self.watch.hears_errors = repl.errors is None
        repl.filename = self.block.filename
        try:
            if "source" in request:
                self.workers.source = request["source"]
                self.block.load(request["source"], request["watched"])
            self.step(self.block, request)
        except SystemExit as stop:
            if os.getpid() != pid:
                raise
            self.exit(stop.code)
        except BaseException as error:
            recordings = self.watch.showing(error)
            if repl.shows_error or not recordings:
                raise
            # Whether the block goes on depends on the error that the page shows there.
            self.reply["recordings"] = recordings
        finally:
            repl.filename = Repl.filename

    def step(self, block: Block, request: "Any") -> None:
        span = request["from"], request["to"]
        if self.watch.records:
            with self.watch.caller() as caller:
                last, value = block.run(*span)
            if self.watch.is_shown_inside:
                self.reply["own"] = caller.record.text
        else:
            last, value = block.run(*span)
        if request["mode"] == "result":
            self.show_result(last, value)
        elif request["mode"] == "cell" and not request["isQuiet"]:
            sys.displayhook(value)

    def show_result(self, last: "Any", value: object) -> None:
        """Prints the value apart, since it counts only if nothing else was printed."""
        fields = last.__dict__ if last else {}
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
        if self.block and self.is_last:
            block, self.block = self.block, None
            block.end()
            self.workers.end_block()
        if self.repl.skip_reason:
            self.watch.entered.clear()
        reply, self.reply = {**self.reply, **({} if self.block else self.watch.news())}, {}
        if reply:
            self.repl.divide("reply", dumps(reply) + "\n")
