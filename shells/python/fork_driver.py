"""Imports a package once, and forks a Python for each share of its modules.

It is sent after doctest_driver.py, and shares its names. It runs only on Linux.
"""

import os
import sys
from _signal import SIG_IGN, SIGINT, SIGKILL, signal  # type: ignore[import-not-found]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from doctest_driver import DoctestRepl
    from driver import answer, flush, library


def signal_group(leader: int, number: int) -> None:
    try:
        os.killpg(leader, number)
    except OSError:
        pass


def tell_multiprocessing(folder: str) -> None:
    """It notes the working folder when it is imported, which many packages do."""
    if process := sys.modules.get("multiprocessing.process"):
        vars(process)["ORIGINAL_DIR"] = folder


def is_remembered(parts: "list[str]", own: object) -> bool:
    """Whether any object holds a string with one of these, spelt backwards, in it."""
    gc = library("gc")
    held = gc.get_referents(*gc.get_objects())
    held += gc.get_referents(
        *[o for o in held if type(o) in (dict, tuple) and not gc.is_tracked(o)]
    )
    text = "\0".join([each for each in held if type(each) is str and each is not own]) + "\0"
    if base := getattr(sys.modules.get("site"), "USER_BASE", None):  # Every Python knows this one.
        text = text.replace(f"{base}\0", "").replace(f"{base}/lib/", "")
    return any(part[::-1] in text for part in parts)


def finalize_own_objects() -> None:
    """Does what Python does at its end, but not for the server's objects, which are frozen."""
    objects = library("gc").get_objects()
    kinds = {kind for kind in {*map(type, objects)} if hasattr(kind, "__del__")}
    for each in [each for each in objects if type(each) in kinds]:
        try:
            each.__del__()
        except Exception:
            pass


class ForkingRepl(DoctestRepl):
    def __init__(self, *args: str) -> None:
        super().__init__(*args)
        self.own_files = len(os.listdir("/proc/self/fd"))
        self.has_moved = False

    def run(self, source: str, mode: str) -> int:
        if mode != "server":
            return super().run(source, mode)
        name, *args = eval(source, {})
        return getattr(self, name)(*args) or 0

    def check(self, folders: "list[str]") -> int:
        """0 if a fork would lack nothing: no thread, open file, tracer or path of this process's folders."""
        if os.fork() == 0:  # Libraries that can, such as OpenBLAS, now stop their threads.
            os._exit(0)
        os.wait()
        sys.path_importer_cache.clear()
        tell_multiprocessing("")
        return int(
            self.has_moved
            or len(os.listdir("/proc/self/task")) > 1
            or len(os.listdir("/proc/self/fd")) != self.own_files
            or sys.gettrace() is not None
            or (bool(folders) and is_remembered(folders, self.first_folder))
        )

    def enter_docstring(self, *args: "Any") -> None:
        super().enter_docstring(*args)
        self.has_moved |= os.path.realpath(self.first_folder) != os.getcwd()

    def fork(self, pipes: str, folder: str, variables: "dict[str, list[str]]") -> None:
        """Prints the id of a new process group, which answers on the named pipes in `pipes`."""
        for name in "in", "out", "status":
            os.mkfifo(f"{pipes}/{name}")
        library("gc").freeze()  # A collection would copy every page.
        flush(sys.stdout, sys.stderr, self.uncaptured)
        random = sys.modules.get("random")
        state = random and getattr(random, "getstate", bool)()
        if leader := os.fork():
            os.setpgid(leader, leader)
            print(leader)
            return
        # The leader only waits, so that it can tell how its child ended.
        status = 1
        try:
            os.setpgid(0, 0)
            if worker := os.fork():
                with open(f"{pipes}/status", "w") as file:
                    code = os.waitpid(worker, 0)[1]
                    print(128 + (code & 127) if code & 127 else code >> 8, file=file)
                signal_group(os.getpid(), SIGKILL)
            if state:
                random.setstate(state)  # type: ignore[union-attr]
            status = self.work(pipes, folder, variables)
        finally:
            os._exit(status)

    def work(self, pipes: str, folder: str, variables: "dict[str, list[str]]") -> int:
        requests = open(f"{pipes}/in", "rb")
        replies = os.open(f"{pipes}/out", os.O_WRONLY)
        errors = os.open(f"{pipes}/errors", os.O_RDWR | os.O_CREAT | os.O_APPEND)
        for target in self.replies, self.capture.stream.fileno():
            os.dup2(replies, target, inheritable=False)
        self.errors = errors
        self.split_errors()
        os.dup2(2, 1)
        os.chdir(folder)
        tell_multiprocessing(folder)
        self.first_folder, self.path, self.capture.pid = os.getcwd(), "", os.getpid()
        self.is_imported, self.skip_reason = True, ""
        for name, (old, new) in variables.items():
            if os.environ.get(name) == old:
                os.environ[name] = new
        # What the import left to be cleaned up is shared, and so is the server's to remove.
        atexit = library("atexit")
        atexit._clear()
        if weakref := sys.modules.get("weakref"):
            weakref.finalize._registry.clear()
            weakref.finalize._registered_with_atexit = False
        try:
            answer(self, requests)
            return 0
        except SystemExit as end:
            return end.code if type(end.code) is int else 0
        finally:
            signal(SIGINT, SIG_IGN)
            atexit._run_exitfuncs()
            flush(sys.stdout, sys.stderr)
            finalize_own_objects()

    def send(self, leader: int, name: str) -> None:
        signal_group(leader, getattr(sys.modules["_signal"], name))
