"""Gives a spawned worker of multiprocessing the file that it imports as its main module.

It shares the names of driver.py. A forked worker needs none of this.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from driver import library
    from watch import ast

# A pool replaces a worker that fails to start or to find its function, for ever. So such a
# worker interrupts the block. Only one can remove the file `ready`, and since Python may drop an
# interrupt, that one repeats it for as long as the block's file `running` is there.
MAIN_MODULE = """
def __rehearse_refuse(reason):
    import os, signal, sys, time
    try:
        os.remove({ready!r})
        print("A worker process cannot start:", reason, file=sys.stderr, flush=True)
        os.kill({pid}, signal.SIGINT)
        while time.sleep(1) or os.path.exists({running!r}):
            os.kill({pid}, signal.SIGINT)
    finally:
        os._exit(1)

def __getattr__(name):
    if __import__("sys")._getframe(1).f_globals["__name__"].startswith("multiprocessing."):
        if not name.startswith("__"):
            __rehearse_refuse(f"define {{name}} at the top level of the block that starts it")
    raise AttributeError(name)

__file__ = {file!r}
for __rehearse_code in {definitions!r}:
    try:
        exec(__rehearse_code)
    except Exception:
        pass
try:
    exec({source!r})
except BaseException as error:
    __rehearse_refuse(f"importing the block raises {{type(error).__name__}}: {{error}}")
"""


def definitions_in(source: str) -> "list[str]":
    """The statements of an earlier block that give names and can be repeated without effects."""
    kinds = ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return []
    return [
        ast.unparse(each)
        for each in statements
        if isinstance(each, kinds)
        or isinstance(each, (ast.Assign, ast.AnnAssign))
        and not any(isinstance(part, ast.Call) for part in ast.walk(each))
    ]


class Workers:
    def __init__(self) -> None:
        self.earlier: list[str] = []
        self.source = ""  # That of the running block.
        self.running = ""
        sys.meta_path.insert(0, self)
        if "multiprocessing.spawn" in sys.modules:
            self.patch()

    def end_block(self) -> None:
        if os.path.exists(self.running):
            os.remove(self.running)
        self.earlier.append(self.source)
        self.source = self.running = ""

    def find_spec(self, name: str, *_: object) -> None:
        """Finds nothing. It only hears that a worker is about to be spawned, which few pages do."""
        if name in ("multiprocessing.popen_spawn_posix", "multiprocessing.popen_forkserver"):
            self.patch()

    def patch(self) -> None:
        spawn = library("multiprocessing.spawn").spawn
        prepare = spawn.get_preparation_data
        spawn.get_preparation_data = lambda name: {
            **prepare(name),
            "init_main_from_path": self.main_module(),
        }

    def main_module(self) -> str:
        # multiprocessing removes this folder when Python ends.
        folder = sys.modules["multiprocessing.util"].get_temp_dir()
        path = f"{folder}/main{len(self.earlier)}{'_block' if self.source else ''}.py"
        if not os.path.exists(path):
            self.running = self.source and f"{path}.running"
            text = MAIN_MODULE.format(
                running=self.running,
                ready=f"{path}.ready",
                pid=os.getpid(),
                file=getattr(sys.modules["__main__"], "__file__", path),
                definitions=[each for source in self.earlier for each in definitions_in(source)],
                source=self.source,
            )
            for name in filter(None, [f"{path}.ready", self.running, path]):
                with open(name, "w", encoding="utf-8") as file:
                    file.write(text if name == path else "")
        return path
