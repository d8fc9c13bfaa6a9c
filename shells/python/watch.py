"""Records the results of statements inside functions and loops. It shares the names of driver.py."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from driver import library

WATCH = "__rehearse_watch__"
MOST_RECORDED = 1 << 20


class Record:
    """What one statement has printed, or else its value, each time that it ran."""

    def __init__(self, is_due: bool) -> None:
        self.text = ""
        self.has_run = False
        self.is_unseen = False  # Whether a child process printed in its place.
        self.has_result = False  # Whether the running block shows what it prints.
        self.is_due = is_due  # Outside any function, its block should have run it.

    def add(self, text: str) -> None:
        if len(self.text) < MOST_RECORDED:
            self.text += text


class Run:
    """One run of a watched statement, as a context manager."""

    def __init__(self, watch: "Watch", record: Record) -> None:
        self.watch, self.record = watch, record
        self.has_printed = self.has_child = False
        self.values: list[object] = []

    def __enter__(self) -> None:
        self.record.has_run = True
        self.outer: tuple[Run, ...] = self.watch.runs.get()
        self.watch.runs.set((*self.outer, self))
        self.watch.listen(1)

    def __exit__(self, kind: "Any", error: object, _: object) -> None:
        self.watch.listen(-1)
        self.watch.runs.set(self.outer)
        self.watch.value = self.values[0] if self.values else None
        if kind:
            self.record.add("".join(library("traceback").format_exception_only(kind, error)))
        elif self.has_child and not self.has_printed and is_status(self.watch.value):
            self.record.is_unseen = True
        elif self.values and not self.has_printed:
            try:
                self.record.add(f"{self.values[0]!r}\n")
            except Exception:
                pass  # The page's own code would not have asked for it.


class Watch:
    def __init__(self) -> None:
        self.records: list[Record] = []
        self.by_line: dict[int, Record] = {}
        # Each task and thread has its own, so that what runs during an await is not recorded.
        self.runs: Any = library("contextvars").ContextVar("runs", default=())
        self.remarks: dict[int, tuple[str, str]] = {}  # A statement, and its comment with no arrow.
        self.value: object = None  # That of the last watched statement.
        self.listeners = 0
        self.streams: list[Any] = []
        self.hears_errors = True
        self.is_shown_inside = False  # Whether a line with a result has printed for the caller.
        setattr(library("builtins"), WATCH, self)
        sys.addaudithook(self.audit)

    def audit(self, event: str, _: object) -> None:
        if event in ("subprocess.Popen", "os.system"):
            for run in self.runs.get():
                run.has_child = True

    def run(self, key: int) -> Run:
        return Run(self, self.records[key])

    def caller(self) -> Run:
        """For a top-level statement, whose record then lacks what other lines show."""
        self.is_shown_inside = False
        return Run(self, Record(False))

    def keep(self, value: object) -> object:
        self.runs.get()[-1].values.append(value)
        return value

    def excuse(self) -> None:
        """After a failure, the lines that it kept from running are not to blame."""
        for record in self.by_line.values():
            record.is_due = False

    def listen(self, change: int) -> None:
        """Hooks the streams themselves, which a logger may hold too, while any watched statement runs."""
        self.listeners += change
        if self.listeners == 0:
            while self.streams:
                vars(self.streams.pop()).pop("write", None)
            return
        for stream in [sys.stdout, sys.stderr][: 1 + self.hears_errors]:
            if "write" not in getattr(stream, "__dict__", ["write"]):
                setattr(stream, "write", self.hooked(stream.write))  # noqa: B010
                self.streams.append(stream)

    def hooked(self, write: "Any") -> "Any":
        def record_and_write(text: str) -> object:
            length = write(text)
            runs = self.runs.get()
            owners = [at for at, run in enumerate(runs) if run.record.has_result]
            self.is_shown_inside |= bool(owners)
            for run in runs[max(owners, default=0) :]:
                run.has_printed = True
                run.record.add(text)
            return length

        return record_and_write

    def prepare(self, module: "Any", source: str, watched: "list[list[str]]") -> None:
        """Each of `watched` is a line in the block, a span of lines in the source, and any remark."""
        lines, unquote = source.split("\n"), library("urllib.parse").parse.unquote
        for line, start, _, remark in watched:
            if remark:
                self.remarks[int(line)] = lines[int(start) - 1].strip(), unquote(remark)
        last = module.body[-1]
        self.instrument(
            module, {int(n): range(int(start), int(end)) for n, start, end, _ in watched}
        )
        for line, _, _, remark in watched:
            if not remark and int(line) in self.by_line:
                self.by_line[int(line)].has_result = True
        if module.body[-1] is not last and isinstance(last, library("ast").Expr):
            module.body[-1].shows = True  # A block still shows its last value.

    def doubt(self) -> str:
        """A warning about the first comment that looks like a result, and is not what its line gave."""
        remarks, self.remarks = self.remarks, {}
        for line, (statement, shown) in remarks.items():
            real = self.by_line.pop(line, Record(False)).text.strip()
            # Beside a call that gives nothing, a literal shows some state.
            if real not in ("", "None") and "..." not in shown and not is_same(shown, real):
                return (
                    f'"{statement}" gives {real.splitlines()[0][:80]}, unlike its comment;'
                    " if that is a result, write #> or set results: plain"
                )
        return ""

    def instrument(self, node: "Any", spans: "dict[int, range]", is_due: bool = True) -> None:
        """Wraps the statements that fill each span of lines, which it then takes out of `spans`."""
        ast = library("ast")
        is_due = is_due and not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
        children = [each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.expr)]
        for field in "body", "orelse", "finalbody":
            body = getattr(node, field, [])
            for line, span in [*spans.items()] if body else ():
                own = [each for each in body if each.lineno in span and each.end_lineno in span]
                if own and own[0].lineno == span[0]:
                    del spans[line]
                    start = body.index(own[0])
                    body[start : start + len(own)] = [watched(own, len(self.records))]
                    self.by_line[line] = Record(is_due)
                    self.records.append(self.by_line[line])
        for child in children:
            self.instrument(child, spans, is_due)


def is_status(value: "Any") -> bool:
    """Whether a call that started a program and gave this has left the program's output uncaught."""
    is_process = type(value).__name__ == "CompletedProcess"
    return value is None or type(value) is int or (is_process and value.stdout is None)


def is_same(shown: str, real: str) -> bool:
    parse, shown = library("ast").literal_eval, shown.strip()
    try:
        return bool(shown == real or parse(shown) == real or parse(shown) == parse(real))
    except Exception:
        return False


def watch_call(text: str, place: "Any") -> "Any":
    ast = library("ast")
    call = ast.parse(f"{WATCH}.{text}", mode="eval").body
    for part in ast.walk(call):
        ast.copy_location(part, place)
    return call


def watched(statements: "list[Any]", key: int) -> "Any":
    """A `with` around the statements of one line, which keeps the value of the last."""
    ast, last = library("ast"), statements[-1]
    if isinstance(last, ast.AugAssign) and isinstance(last.target, ast.Name):
        keep = ast.Expr(watch_call(f"keep({last.target.id})", last))
        statements = [*statements, ast.copy_location(keep, last)]
    elif isinstance(last, (ast.Expr, ast.Assign, ast.AnnAssign, ast.Return)) and last.value:
        keep = watch_call("keep()", last)
        keep.args, last.value = [last.value], keep
    item = ast.withitem(watch_call(f"run({key})", last), None)
    return ast.copy_location(ast.With([item], statements), statements[0])
