"""Records the results of a pasted block's lines, wherever they run. It shares the names of driver.py."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from driver import flush, library

ast = library("ast")

WATCH = "__rehearse_watch__"
MOST_RECORDED = 1 << 20


class Record:
    """What one line has printed, or else its value, each time that it ran."""

    def __init__(self, has_result: bool = False, raises: bool = False) -> None:
        self.text = ""
        self.has_run = False
        self.has_result = has_result  # Whether the page shows what it prints.
        self.raises = raises  # Whether the page shows it raising.
        self.error: object = None
        # What the page may show above: a traceback's header, or, in a top-level `if` or `with`,
        # what the lines before it printed that have no result of their own.
        self.above = ""
        self.may_show_above = False

    def add(self, text: str) -> None:
        if len(self.text) < MOST_RECORDED:
            self.text += text

    def recording(self, key: int) -> "dict[str, Any]":
        forms = {"whole": self.above + self.text}
        return {"id": key, "output": self.text, "forms": forms, "exitCode": 0}


class ChildOutput:
    """Sends these descriptors through a pipe, since a child process writes past Python's streams."""

    END = b"\0end of rehearse's capture\0"

    def __init__(self, run: "Run", descriptors: "list[int]") -> None:
        self.run, self.data = run, b""
        self.is_reading = library("_thread").allocate_lock()
        self.is_reading.acquire()
        self.saved = {each: os.dup(each) for each in descriptors}
        reader, self.writer = os.pipe()
        library("_thread").start_new_thread(self.copy, (reader, os.dup(1)))
        flush(sys.stderr, sys.stdout)
        for each in descriptors:
            os.dup2(self.writer, each)

    def copy(self, reader: int, descriptor: int) -> None:
        """Passes all on, also after the end: a server that the line has started still holds the pipe."""
        with open(reader, "rb", 0) as pipe, open(descriptor, "wb") as output:
            while chunk := pipe.read(MOST_RECORDED):
                before, end, after = chunk.partition(self.END)
                if len(self.data) < MOST_RECORDED:
                    self.data += before
                output.write(before + after)
                output.flush()
                if end:
                    self.is_reading.release()

    def close(self) -> str:
        flush(sys.stderr, sys.stdout)
        for each, saved in self.saved.items():
            os.dup2(saved, each)
            os.close(saved)
        os.write(self.writer, self.END)
        os.close(self.writer)
        self.is_reading.acquire()
        return str(self.data, errors="replace")


class Run:
    """One run of a watched statement, as a context manager."""

    def __init__(self, watch: "Watch", record: Record) -> None:
        self.watch, self.record = watch, record
        self.has_printed = False
        self.values: list[object] = []
        self.unclaimed: list[str] = []

    def __enter__(self) -> "Run":
        self.record.has_run = True
        self.outer: tuple[Run, ...] = self.watch.runs.get()
        self.watch.runs.set((*self.outer, self))
        self.watch.listen(1)
        return self

    def __exit__(self, kind: "Any", error: object, _: object) -> None:
        record, watch = self.record, self.watch
        if watch.capture and watch.capture.run is self:
            capture, watch.capture = watch.capture, None
            if text := capture.close():
                watch.hear(text)
        watch.listen(-1)
        watch.runs.set(self.outer)
        watch.value = self.values[0] if self.values else None
        if self.outer and record.may_show_above and self.has_printed:
            record.above, self.outer[0].unclaimed = "".join(self.outer[0].unclaimed), []
        if kind and kind is not SystemExit:
            record.error = error if record.raises else None
            record.above = record.above or "Traceback (most recent call last):\n"
            record.add("".join(library("traceback").format_exception_only(kind, error)))
        elif self.values and not self.has_printed:
            try:
                record.add(f"{watch.value!r}\n")
            except Exception:
                pass  # The page's own code would not have asked for it.


class Watch:
    def __init__(self) -> None:
        self.records: dict[int, Record] = {}  # Those that rehearse has yet to hear of, by id.
        self.entered: set[int] = set()
        # Each task and thread has its own, so that what runs during an await is not recorded.
        self.runs: Any = library("contextvars").ContextVar("runs", default=())
        self.value: object = None  # That of the last watched statement.
        self.listeners = 0
        self.streams: list[Any] = []
        self.capture: ChildOutput | None = None
        self.hears_errors = True
        self.is_shown_inside = False  # Whether a line with a result has printed for the caller.
        setattr(library("builtins"), WATCH, self)
        sys.addaudithook(self.audit)

    def audit(self, event: str, _: object) -> None:
        if event in ("subprocess.Popen", "os.system") and not self.capture:
            runs = self.runs.get()
            # A caller's reply has the child's output already.
            if runs and runs[-1].record in self.records.values():
                self.capture = ChildOutput(runs[-1], [1, 2][: 1 + self.hears_errors])

    def run(self, key: int) -> Run:
        return Run(self, self.records.get(key) or Record())

    def keep(self, value: object) -> object:
        self.runs.get()[-1].values.append(value)
        return value

    def link(self, key: int, value: object) -> object:
        with self.run(key):
            return self.keep(value)

    def caller(self) -> Run:
        """For a top-level statement, whose record then lacks what other lines show."""
        self.is_shown_inside = False
        return Run(self, Record())

    def showing(self, error: BaseException) -> "list[Any]":
        """The recordings of the lines that raised this, and have an error for their result."""
        return [each.recording(key) for key, each in self.records.items() if each.error is error]

    def news(self) -> "dict[str, Any]":
        """The functions entered and the lines run since the last call, as a Reply has them."""
        ran = {key: record for key, record in self.records.items() if record.has_run}
        entered, self.entered = self.entered, set()
        for key in ran:
            del self.records[key]
        recordings = [record.recording(key) for key, record in ran.items()]
        return {"recordings": recordings, "entered": [*entered]} if ran or entered else {}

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
            if not self.capture:
                self.hear(text)
            return length

        return record_and_write

    def hear(self, text: str) -> None:
        """Gives printed text to the innermost running line that has a result, and to those inside it."""
        runs = self.runs.get()
        owners = [at for at, run in enumerate(runs) if run.record.has_result]
        self.is_shown_inside |= bool(owners)
        if runs and not owners:
            runs[0].unclaimed.append(text)
        for run in runs[max(owners, default=0) :]:
            run.has_printed = True
            run.record.add(text)


def watch_call(text: str, place: "Any", *values: "Any") -> "Any":
    call = ast.parse(f"{WATCH}.{text}", mode="eval").body
    for part in ast.walk(call):
        ast.copy_location(part, place)
    call.args += values
    return call


def watch_statement(text: str, place: "Any") -> "Any":
    return ast.copy_location(ast.Expr(watch_call(text, place)), place)


def watched(statements: "list[Any]", key: int) -> "Any":
    """A `with` around the statements of one line, which keeps the value of the last."""
    first, last = statements[0], statements[-1]
    if isinstance(last, ast.AugAssign) and isinstance(last.target, ast.Name):
        statements = [*statements, watch_statement(f"keep({last.target.id})", last)]
    elif isinstance(last, (ast.Expr, ast.Assign, ast.AnnAssign, ast.Return)) and last.value:
        last.value = watch_call("keep()", last, last.value)
    item = ast.withitem(watch_call(f"run({key})", last), None)
    wrapper = ast.copy_location(ast.With([item], statements), first)
    wrapper.end_lineno, wrapper.end_col_offset = last.end_lineno, last.end_col_offset
    wrapper.is_expression = isinstance(last, ast.Expr)
    return wrapper


class Instrumenter:
    """Rewrites a syntax tree so that each watched line records its result, and its function its entry."""

    def __init__(self, watch: Watch, texts: "list[str]", lines: "list[Any]") -> None:
        """`lines` are as Watched in driver.ts. Here they are numbered from 1, so `to` is the last."""
        self.watch, self.texts = watch, texts
        self.statements = {each["from"] + 1: each for each in lines if each["kind"] != "link"}
        self.links = {each["to"]: each for each in lines if each["kind"] == "link"}

    def add(self, line: "Any") -> Record:
        record = Record(not line["isRemark"], line["switches"]["raises"])
        return self.watch.records.setdefault(line["id"], record)

    def rewrite(self, module: "Any") -> None:
        body = []
        for each in module.body:
            keys = self.visit(each)
            body += [watch_statement(f"entered.update({keys})", each), each] if keys else [each]
        self.wrap_statements(body, False)
        module.body = body

    def visit(self, node: "Any", is_once: bool = True) -> "list[int]":
        """Gives the ids that are due once this node runs, which those inside a function are not."""
        is_function = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda))
        is_loop = isinstance(node, (ast.For, ast.AsyncFor, ast.While))
        is_once = is_once and not is_function and not is_loop
        keys = [key for each in [*ast.iter_child_nodes(node)] for key in self.visit(each, is_once)]
        if isinstance(node, ast.Attribute):
            keys += self.wrap_link(node)
        for field in ("body", "orelse", "finalbody") if not isinstance(node, ast.expr) else ():
            if body := getattr(node, field, None):
                keys += self.wrap_statements(body, is_once)
        if is_function and keys and not isinstance(node, ast.Lambda):
            entry = watch_statement(f"entered.update({keys})", node.body[0])
            node.body.insert(int(ast.get_docstring(node) is not None), entry)
        return [] if is_function else keys

    def wrap_link(self, node: "Any") -> "list[int]":
        ends = [end for end in range(node.value.end_lineno, node.end_lineno) if end in self.links]
        if not ends:
            return []
        line = self.links.pop(ends[0])
        self.add(line)
        node.value = watch_call(f"link({line['id']})", node.value, node.value)
        return [line["id"]]

    def wrap_statements(self, body: "list[Any]", is_once: bool) -> "list[int]":
        keys, rest = [], body[::-1]
        body.clear()
        while rest:
            own = [rest.pop()]
            line = self.statements.get(own[0].lineno)
            # In `if n: print(n)`, the line is the `if`, which is further out.
            if line and not self.texts[line["from"]][: own[0].col_offset].strip():
                while rest and rest[-1].end_lineno <= line["to"]:
                    own.append(rest.pop())
                self.add(line).may_show_above = is_once
                keys.append(line["id"])
                own = [watched(own, line["id"])]
            body += own
        return keys
