"""Runs examples inside pytest. It is sent after doctest_driver.py, and shares its names.

pytest calls us, so the loop that answers requests runs inside its test, and ends at each of
rehearse's own calls: "start", then "enter" and later "verdict" for each test, and "close" for each file.
"""

import os
import sys
from _signal import SIG_IGN, SIGINT, default_int_handler, signal  # type: ignore[import-not-found]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from doctest_driver import DoctestRepl
    from driver import flush, library

    PLUGIN_SOURCE = ""

CALL = "pytest-call "
# How the request for one begins.
CALL_REQUEST = f'run "#rehearse-mode script\\n{CALL}'.encode()
# With these pytest ends a session that ran. --cov-fail-under gives 1, and a run of no test 5.
USUAL_STATUSES = (0, 1, 5)
# These are known wherever pytest-doctestplus is installed, but obeyed only where it is turned on.
DOCTESTPLUS_FLAGS = {"FLOAT_CMP", "IGNORE_OUTPUT"}


class PytestRepl(DoctestRepl):
    errors: int  # The file that takes all which is no example's output.

    def __init__(self, *args: str) -> None:
        super().__init__(*args)
        self.json = library("json")
        self.call: list[Any] = []  # The one to be answered. Empty at the end of the input.
        self.item: Any = None
        self.forms: dict[str, str] = {}  # The present example's flags and error, for the judge.
        self.interrupt_pytest = default_int_handler
        self.refusal = self.details = ""  # Why the present examples cannot run.
        self.verdicts: dict[str, str] = {}  # What went wrong after a test's examples, by its call.
        sys.stdout = self.uncaptured

    def up_to_call(self) -> "Any":
        for request in self.requests:
            if request.startswith(CALL_REQUEST):
                self.call = self.json.loads(self.json.loads(request[4:]).partition(CALL)[2])
                return
            yield request

    def wait_for_call(self) -> None:
        """Answers all other requests meanwhile. pytest's own work may be interrupted."""
        outer, sys.stdout, self.call = sys.stdout, self.capture, []
        signal(SIGINT, SIG_IGN)
        try:
            super().answer(self.up_to_call())
        finally:
            sys.stdout, self.refusal, self.skip_reason = outer, "", ""
            signal(SIGINT, self.interrupt_pytest)

    def add_part(self, name: str, text: str) -> None:
        """As `divide` does, but in one write with the output."""
        self.capture.stream.write(f"{self.divider}{name}:{text}")

    def reply(self, failure: str = "", **fields: object) -> None:
        """Answers the call, and waits for the next."""
        os.ftruncate(self.errors, 0)  # pytest's own report.
        self.capture.stream.write(failure)
        self.add_part("reply", self.json.dumps({"exitCode": int(bool(failure)), **fields}) + "\n")
        flush(self.capture)
        self.wait_for_call()

    def printed_by_pytest(self) -> str:
        flush(self.uncaptured, sys.stderr)
        return self.take_errors().strip()

    def answer(self, requests: "Any") -> None:
        self.requests = requests
        self.wait_for_call()
        failure = self.run_pytest(*self.call[1:])
        if self.call[:1] == ["start"]:
            message = failure or f"pytest ran nothing:\n{self.printed_by_pytest()}"
            self.reply(refusal={"kind": "refused", "message": message})
        while self.call:
            self.refusal = "pytest has ended"
            self.reply(failure)

    def run_pytest(
        self, paths: "list[str]", start: str, folder: str, cache: str, timeout: float
    ) -> str:
        """Returns what went wrong. The examples run in `folder`, or else in pytest's root."""
        os.chdir(self.in_copy(start))
        # As under `python -m pytest`.
        sys.path[:] = [os.getcwd(), *filter(None, sys.path[:-1])]
        sys.argv[:] = ["pytest"]
        del sys.ps1, sys.ps2
        try:
            import pytest
        except ImportError as error:
            return (
                f"compat: pytest needs pytest, which {sys.executable} cannot import ({error}): "
                "install it, activate its virtual environment, or set adapters.python.command"
            )
        if int(pytest.__version__.partition(".")[0]) < 7:
            return f"compat: pytest needs pytest 7 or later, and {sys.executable} has {pytest.__version__}"
        module = type(sys)("rehearse_pytest_plugin")
        eval(compile(PLUGIN_SOURCE, "<rehearse>", "exec"), vars(module))
        self.paths = {path: module.Path(self.real_path_of(path)) for path in paths}
        self.folder, self.last_failure, self.interrupt_pytest = folder, "", module.interrupt
        self.plugin = module.Plugin([*self.paths.values()], timeout, self.serve_tests)
        try:
            # In the project's own cache, this run would clear the list that --lf reads.
            status = pytest.main(["-o", f"cache_dir={cache}"], [self.plugin])
        except BaseException:
            return f"pytest failed:\n{library('traceback').format_exc()}"
        if status in USUAL_STATUSES:
            return self.last_failure
        return f"pytest ended with status {int(status)}:\n{self.printed_by_pytest()}"

    def serve_tests(self) -> None:
        """Returns when the last file is closed, and leaves that call to be answered once pytest has ended."""
        if self.folder:
            os.chdir(self.folder)
        self.reply()
        while self.call:
            verb, path, *test = self.call
            if verb == "enter":
                self.enter(path, *test)
            elif verb == "verdict":
                self.reply(self.verdicts.pop(str([path, *test]), ""))
            else:
                self.last_failure = self.plugin.close(self.paths[path])
                if path == [*self.paths][-1]:
                    return
                self.reply(self.last_failure)

    def enter(self, path: str, name: str, commands: "list[str]") -> None:
        call, plugin = self.call, self.plugin
        plugin.run(self.paths[path], name, commands, self.serve_examples)
        failure = plugin.failures()
        if self.call is not call:  # Its examples have run, and the next call has come.
            self.verdicts[str([path, name, commands])] = failure
        elif not failure:
            self.skip_reason = plugin.skip_reason(self.paths[path])
            self.reply()
        else:
            self.refusal, self.details = "pytest could not set up its fixtures", failure
            self.reply(failure if self.paths[path] in plugin.unpassed else "")

    def serve_examples(self, item: "Any") -> None:
        self.item, self.namespace = item, item.dtest.globs
        self.module = None if item.path.suffix != ".py" else item.parent.obj
        for name, value in self.given.items():
            if name[:2] != "__":
                self.namespace.setdefault(name, value)
        self.future_flags = library("doctest")._extract_future_flags(self.namespace)
        hook, sys.displayhook = sys.displayhook, sys.__displayhook__
        try:
            self.reply()
        finally:
            self.namespace.clear()  # As doctest does, so that an unclosed file fails this test.
            self.item, self.namespace, sys.displayhook = None, self.given, hook

    def run(self, source: str, mode: str) -> int:
        if self.refusal:
            self.capture.write(self.details)
            self.details = ""
            refusal = {"kind": "refused", "message": self.refusal}
            self.add_part("reply", self.json.dumps({"refusal": refusal}) + "\n")
            return 2
        self.forms = {}
        status = super().run(source, mode)
        if self.item and mode == "typed":
            for name, text in self.forms.items():
                self.add_part(name, text)
        if status and self.item:
            # The report of an error shows what pytest has captured.
            capture = self.item.config.pluginmanager.getplugin("capturemanager")
            captured = "".join(capture.read_global_capture()) if capture else ""
            os.write(self.errors, captured.encode(errors="replace"))
        return status

    def typed(self, source: str) -> None:
        """Runs an example just as doctest does: one statement, and no `await` outside a function."""
        if not self.item:
            return super().typed(source)
        self.forms["flags"] = ""  # In case the next line raises.
        self.forms["flags"] = " ".join(self.flags_for(source))
        eval(compile(source, self.filename, "single", self.future_flags, True), self.namespace)

    def flags_for(self, source: str) -> "set[str]":
        """The flags of pytest's settings and of the example's comment. Raises at an unknown one."""
        doctest, runner = sys.modules["doctest"], self.item.runner
        flags = runner.optionflags
        if "doctest:" in source:
            own = doctest.DocTestParser()._find_options(source, self.item.name, 0)
            for flag, is_on in own.items():
                flags = flags | flag if is_on else flags & ~flag
        names = {name for name, flag in doctest.OPTIONFLAGS_BY_NAME.items() if flags & flag}
        return names if hasattr(runner._checker, "rtol") else names - DOCTESTPLUS_FLAGS

    def report(self, error: BaseException) -> None:
        if type(error).__name__ == "XFailed" and "raises" not in self.options:
            self.skip_reason = f"pytest expects it to fail: {error}"
        self.forms["error"] = "".join(
            library("traceback").format_exception_only(type(error), error)
        )
        super().report(error)
