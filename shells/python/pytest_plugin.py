"""The plug-in that makes pytest collect only rehearse's files, and leave the running to its driver.

It is a module of its own, which pytest_driver.py loads once it has found pytest.
"""

from __future__ import annotations

import doctest
import itertools
import os
import signal
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
from _pytest import doctest as doctests
from _pytest._code import filter_traceback
from _pytest.main import pytest_ignore_collect as ignores
from _pytest.skipping import evaluate_xfail_marks
from _pytest.warnings import catch_warnings_for_item

# pytest cannot read Markdown, where it would take a closing fence for output.
READ_BY_PYTEST = (".rst", ".rest", ".txt")
# --adopt sets this, to learn which files to exclude.
OBEYS_COLLECT_IGNORE = "REHEARSE_COLLECT_IGNORE" in os.environ


def empty_item(parent: Any, names: dict[str, Any]) -> Any:
    """A test with fixtures and flags, for examples that pytest does not find by itself."""
    flags = sum(
        {doctest.OPTIONFLAGS_BY_NAME[name] for name in parent.config.getini("doctest_optionflags")}
    )
    test = doctest.DocTest([], names, parent.path.name, str(parent.path), 0, "")
    runner = doctest.DebugRunner(verbose=False, optionflags=flags)
    return doctests.DoctestItem.from_parent(parent, name=test.name, runner=runner, dtest=test)


def without_own_frames(error: Any) -> Any:
    """pytest leaves its own frames out of a test function's traceback, but not out of a doctest's."""
    error.traceback = error.traceback.filter(filter_traceback) or error.traceback
    return error


def without_exit(collect: Callable[[], Any]) -> Any:
    """A script that exits as it is imported would end the whole session."""

    def guarded() -> Any:
        try:
            yield from collect()
        except SystemExit as error:
            pytest.fail(f"its import raised {error!r}", pytrace=False)

    return guarded


def interrupt(*_: object) -> None:
    """Stops a fixture by failing it. KeyboardInterrupt would end the session, or leave it broken."""
    pytest.fail("it was interrupted")


class Page(doctests.DoctestTextfile):
    def collect(self) -> Any:
        found = list(super().collect()) if self.path.suffix in READ_BY_PYTEST else []
        return found or [empty_item(self, {"__name__": "__main__"})]


class Plugin:
    def __init__(self, paths: list[Path], timeout: float, serve: Callable[[], None]) -> None:
        self.timeout, self.serve = timeout, serve
        self.items: dict[Path, dict[str, Any]] = {path: {} for path in paths}  # By their names.
        self.folders = {folder for path in paths for folder in path.parents}
        self.shunned: set[Path] = set()
        self.collectors: dict[Path, Any] = {}
        self.unpassed: dict[Path, Any] = {}  # Why a file or a folder was not collected.
        self.reports: list[Any] = []  # Those of the running test.

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> None:
        os.chdir(early_config.rootpath)
        if os.getcwd() not in sys.path:
            sys.path.insert(0, os.getcwd())

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_main(self, config: Any) -> Iterator[None]:
        # Under xdist's -n only its workers would collect, and under -x one failure would end the session.
        vars(config.option).update(numprocesses=0, dist="no", tx=[], maxfail=0, tbstyle="short")
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: Any) -> None:
        """Makes pytest walk down to the files. Named on its command line, they would change its root and settings."""
        self.session, config = session, session.config
        top = os.path.commonpath([config.rootpath, *self.items])
        config.args = [os.path.relpath(top, config.invocation_params.dir)]
        config.option.pyargs, config.option.doctestmodules = False, True
        config.option.ignore = config.option.ignore_glob = None
        config.getini("norecursedirs").clear()
        known = doctests._get_flag_lookup()
        for flag in config.getini("doctest_optionflags"):
            if flag not in known and flag not in doctest.OPTIONFLAGS_BY_NAME:
                raise pytest.UsageError(f"unknown flag in doctest_optionflags: {flag}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path, config: Any) -> bool:
        if collection_path not in self.items and collection_path not in self.folders:
            return True
        if OBEYS_COLLECT_IGNORE and ignores(collection_path, config):
            self.shunned.add(collection_path)
        return collection_path in self.items and self.is_shunned(collection_path)

    def is_shunned(self, path: Path) -> bool:
        """A folder such as docs is often listed for its conf.py, so a page must be listed itself."""
        return not self.shunned.isdisjoint(
            [path, *path.parents] if path.suffix == ".py" else [path]
        )

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: Any) -> Any:
        """Keeps one collector of doctests, so that no unit test is collected. That of pytest-doctestplus comes first."""
        outcome = yield
        if file_path.suffix != ".py":
            found = [Page.from_parent(parent, path=file_path)]
        else:
            offered = [*outcome.get_result(), doctests.pytest_collect_file(file_path, parent)]
            found = [each for each in offered if isinstance(each, doctests.DoctestModule)][:1]
        outcome.force_result(found if file_path in self.items else [])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Any:
        if collector.path in self.items:
            self.collectors[collector.path] = collector
            collector.collect = without_exit(collector.collect)
            message = f"its import timed out after {self.timeout:g} s"
            signal.signal(signal.SIGALRM, lambda *_: pytest.fail(message, pytrace=False))
            signal.setitimer(signal.ITIMER_REAL, self.timeout)
        outcome = yield
        signal.setitimer(signal.ITIMER_REAL, 0)
        if not outcome.excinfo and not outcome.get_result().passed:
            self.unpassed[collector.path] = outcome.get_result()

    def pytest_itemcollected(self, item: Any) -> None:
        self.items[item.path][item.name] = item

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> bool:
        for path, report in self.unpassed.items():
            if report.failed and path not in self.items:  # A folder's conftest.py is broken.
                raise pytest.UsageError(report.longreprtext)
        self.selected = set(session.items)
        self.serve()
        return True

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: Any) -> Iterator[None]:
        if call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            without_own_frames(call.excinfo)
        yield

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.reports.append(report)

    def item_for(self, path: Path, name: str, commands: list[str]) -> Any:
        """The test of a page, or of the docstring with these commands. A decorator may have changed its name."""
        collector, items = self.collectors.get(path), self.items[path]
        if isinstance(collector, Page):
            return next(iter(items.values()))
        if not collector:
            return None
        if not commands:
            item = empty_item(collector, vars(collector.obj))
            self.selected.add(item)
            return item
        named = items.get(f"{collector.obj.__name__}.{name}".rstrip("."))
        for item in itertools.chain([named], items.values()):
            if item and all(each in item.dtest.docstring for each in commands):
                return item
        return named

    def run(
        self, path: Path, name: str, commands: list[str], examples: Callable[[Any], None]
    ) -> None:
        """Calls `examples` in place of a test, between the setup and the teardown of its fixtures."""
        self.reports = [
            self.unpassed[each] for each in (path, *path.parents) if each in self.unpassed
        ]
        item: Any = None if self.reports else self.item_for(path, name, commands)
        if item not in self.selected:
            return

        def runtest() -> None:
            if evaluate_xfail_marks(item):
                pytest.skip("it is marked xfail")
            examples(item)

        item.runtest, names = runtest, dict(item.dtest.globs)
        # What the next test needs is not known yet, so the fixtures of its file stay.
        item.ihook.pytest_runtest_protocol(item=item, nextitem=item.parent)
        item.dtest.globs.update(names)  # Two definitions of one name lead to one test.

    def skip_reason(self, path: Path) -> str:
        """Why the last test did not run, unless it failed."""
        if self.is_shunned(path):
            return "pytest's collect_ignore lists it"
        for report in self.reports:
            if report.skipped:
                reason = getattr(report, "wasxfail", None) or report.longrepr[2]
                return f"pytest skipped it: {reason.replace('Skipped: ', '', 1)}"
        return "pytest does not collect it, or deselects it"

    def failures(self) -> str:
        return "\n".join(report.longreprtext for report in self.reports if report.failed)

    def close(self, path: Path) -> str:
        """Tears down the fixtures that the next file does not share: after the last one, all. Returns what went wrong."""
        later = list(self.items)[list(self.items).index(path) + 1 :]
        following = next(filter(None, map(self.collectors.get, later)), None)
        config = self.session.config
        try:
            with catch_warnings_for_item(config, config.hook, "runtest", None):
                self.session._setupstate.teardown_exact(following)
        except BaseException:
            return str(
                self.session.repr_failure(without_own_frames(pytest.ExceptionInfo.from_current()))
            )
        return ""
