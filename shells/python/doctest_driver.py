"""Runs commands as doctest would. It is sent after driver.py, and shares its names."""

import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from driver import DRIVER, FUTURE_FLAGS, LIBRARY_PATH, Repl, flush, library

    # Where rehearse was started, and, in a copy, what stands before each path of the project.
    LAUNCH_FOLDER = COPY_ROOT = ""

PROJECT_FILES = (".git", "pyproject.toml", "setup.py")


class Capture(io.TextIOBase):
    """The examples' sys.stdout. As in doctest, nothing else that is printed counts."""

    encoding = "utf-8"

    def __init__(self, replies: int) -> None:
        stream = open(os.dup(replies), "w", encoding="utf-8", errors="backslashreplace")
        # A forked child prints elsewhere. It keeps the first stream open, since closing would flush it.
        self.stream = self.first_stream = stream
        os.register_at_fork(after_in_child=lambda: setattr(self, "stream", sys.__stderr__))
        self.printed: list[str] = []  # By the present example.

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        length = self.stream.write(text)
        self.printed.append(text)
        return length

    def flush(self) -> None:
        self.stream.flush()


def characters_by_name(text: str) -> "dict[str, str]":
    """Those of this text, and every alias, such as NBSP. Only `namereplace` can list the aliases."""
    data, private = library("unicodedata"), "".join(map(chr, range(0xF0000, 0xF0200)))
    aliases = library("re").findall("{(.+?)}", private.encode("ascii", "namereplace").decode())
    names = filter(None, [data.name(each, "") for each in {*text}] + aliases)
    return {name: data.lookup(name) for name in names}


def is_project(folder: str) -> bool:
    return any(os.path.exists(f"{folder}/{file}") for file in PROJECT_FILES)


def package_root(folder: str) -> str:
    """The folder above the topmost __init__.py. A folder with none may lie within a package."""
    root = folder
    while (name := os.path.basename(folder)) and "." not in name:
        parent = os.path.dirname(folder)
        is_top = is_project(folder)
        is_package = any(os.path.isfile(f"{folder}/__init__.{end}") for end in ("py", "pyi"))
        if is_package and (root == folder or not is_top):
            root = parent
        if is_top and root != parent:
            break
        folder = parent
    return root


def namespace_roots(root: str) -> "list[str]":
    """This folder, and each above it from which it could be imported as a namespace package."""
    name = os.path.basename(root)
    if not name.isidentifier() or name == "src" or is_project(root):
        return [root]
    return [root, *namespace_roots(os.path.dirname(root))]


def may_mend(root: str, error: ImportError) -> bool:
    """Whether an import that raised this is worth running again from that folder."""
    if not error.name:
        return "relative import" in str(error)
    return any(os.path.exists(f"{root}/{error.name}{ending}") for ending in ("/", ".py"))


def file_of(module: object) -> str:
    file = getattr(module, "__file__", None)
    return os.path.realpath(file) if isinstance(file, str) else ""


class Modules:
    """Imports files. Two roots may hold a module of one name, so one is active at a time."""

    def __init__(self) -> None:
        self.root = ""
        self.search_path: set[str] = set()
        self.set_aside: dict[str, dict[str, Any]] = {}

    def take_package(self, top: str) -> "dict[str, Any]":
        names = [name for name in sys.modules if name.partition(".")[0] == top]
        return {name: sys.modules.pop(name) for name in names}

    def is_from(self, root: str, top: str) -> bool:
        file = file_of(sys.modules.get(top))
        return file in (os.path.join(root, f"{top}.py"), os.path.join(root, top, "__init__.py"))

    def activate(self, root: str) -> None:
        if root == self.root:
            return
        if self.root and self.root not in LIBRARY_PATH:
            for top in [name for name in sys.modules if "." not in name]:
                if self.is_from(self.root, top):
                    self.set_aside.setdefault(self.root, {}).update(self.take_package(top))
        if self.root in sys.path:
            sys.path.remove(self.root)
        sys.path.insert(0, root)
        sys.modules.update(self.set_aside.pop(root, {}))
        self.root = root

    def load(self, path: str) -> "Any":
        """Tries each root, or else raises the first error. A root on sys.path gives the whole name."""
        roots = namespace_roots(package_root(os.path.dirname(path)))
        errors: list[ImportError] = []
        for root in sorted(roots, key=lambda root: root not in self.search_path):
            if errors and not may_mend(root, errors[-1]):
                continue
            self.activate(root)
            try:
                return self.import_file(path)
            except ImportError as error:
                errors.append(error)
        raise errors[0]

    def import_file(self, path: str) -> "Any":
        folder, file = os.path.split(path)
        parts = [part for part in os.path.relpath(folder, self.root).split(os.sep) if part != "."]
        is_own = parts and os.path.isfile(f"{self.root}/{parts[0]}/__init__.py")
        if is_own and not self.is_from(self.root, parts[0]):
            self.take_package(parts[0])  # An installed copy.
        stem, ending = os.path.splitext(file)
        name, module = ".".join(parts if stem == "__init__" else [*parts, stem]), None
        if ending == ".pyi":
            return library("importlib").import_module(name.replace("-stubs", "", 1))
        if file.endswith(".py") and file.count(".") == 1:
            module = library("importlib").import_module(name)
            is_replaced = not hasattr(module, "__spec__")  # It put an object in its own place.
            if not is_replaced and file_of(module) != os.path.realpath(path):
                module = None
        return self.load_unregistered(name, path) if module is None else module

    def load_unregistered(self, name: str, path: str) -> "Any":
        """For a file whose name is taken, or cannot be imported."""
        module = type(sys)("_main" if name == "__main__" else name)
        module.__file__, module.__package__ = path, name.rpartition(".")[0]
        with open(path, "rb") as file:
            eval(compile(file.read(), path, "exec"), vars(module))
        return module


class DoctestRepl(Repl):
    def __init__(self, divider: str) -> None:
        super().__init__(divider)
        self.given = self.namespace  # What the `setup` option defines.
        self.modules = Modules()
        self.module: Any = None
        self.group: dict[str, Any] = {}  # What the module's docstrings share under Sphinx.
        self.count = 0
        self.sources = library("linecache").cache
        self.first_folder = os.getcwd()
        self.path = ""  # That of the present module.
        self.is_imported = True
        self.split_errors()
        os.dup2(2, 1)
        self.uncaptured = sys.stdout
        sys.stdout = self.capture = Capture(self.replies)
        sys.dont_write_bytecode = True
        os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
        sys.path.append(LAUNCH_FOLDER)  # `python -m doctest` finds modules there.

    def merge_errors(self) -> None:
        pass

    def finish(self) -> None:
        flush(self.uncaptured)
        if sys.stdout is not self.capture:
            flush(self.capture)
        if "namesCharacters" in self.options:
            table = characters_by_name("".join(self.capture.printed))
            self.divide("names", library("json").dumps(table) + "\n")
        self.capture.printed.clear()
        super().finish()

    def run(self, source: str, mode: str) -> int:
        if mode == "script" and source.startswith("enter_docstring("):
            mode = "setup"
        elif source in ("exit()", "quit()") and self.namespace is self.given:
            raise SystemExit  # It ends a page's transcript. Any other exit is an exception to show.
        elif not self.is_imported and not self.skip_reason:
            self.capture.write("not run: the module was not imported\n")
            return 2
        # With its source in the cache, `inspect` and tracebacks can show an example.
        self.count += 1
        self.filename = f"<doctest {self.count}>"
        lines = f"{source}\n".splitlines(True)
        self.sources[self.filename] = len(source), None, lines, self.filename
        return super().run(source, mode)

    def perform(self, mode: str, source: str) -> None:
        names = self.namespace
        if "#no-module-name" not in self.options or "__name__" not in names:
            return super().perform(mode, source)
        # Sphinx's namespace is empty, so the name is found among the builtins.
        name = names.pop("__name__")
        try:
            super().perform(mode, source)
        finally:
            names.setdefault("__name__", name)

    def setup(self, source: str) -> None:
        eval(source, DRIVER, {"enter_docstring": self.enter_docstring})

    def in_copy(self, folder: str) -> str:
        return COPY_ROOT + os.path.realpath(folder).replace(COPY_ROOT, "", 1)

    def real_path_of(self, path: str) -> str:
        """Where a file is, if rehearse knows it by this path. The file itself may be a link."""
        folder, file = os.path.split(os.path.join(LAUNCH_FOLDER, path))
        return os.path.join(self.in_copy(folder), file)

    def enter_module(self, path: str) -> None:
        if "" in sys.path:  # A module's neighbours must not hide the standard library.
            sys.path.remove("")
        if not self.path:
            given_path = {*sys.path} - {LAUNCH_FOLDER} | {*LIBRARY_PATH}
            self.modules.search_path = {self.in_copy(each) for each in given_path}
        os.chdir(self.first_folder)  # Wherever the last file's examples went.
        self.path, self.group, self.is_imported, self.skip_reason = path, {}, False, ""
        sys.stdout = self.uncaptured
        try:
            self.module = self.modules.load(self.real_path_of(path))
        finally:
            sys.stdout = self.capture
        self.is_imported = True

    def enter_docstring(self, path: str, is_shared: bool = False) -> None:
        """Gives the next examples a fresh copy of their module's globals, or their group's names."""
        if self.namespace is not self.given:
            library("builtins")._ = None  # As doctest leaves it after each docstring.
        if path != self.path:
            self.enter_module(path)
        if not self.is_imported:
            return  # Its first docstring has reported why, and `run` refuses its examples.
        module, self.skip_reason, sys.stdout = self.module, "", self.capture
        if is_shared and not self.group:
            given = {name: value for name, value in self.given.items() if name[:2] != "__"}
            self.group = {**vars(module), **given}
        self.namespace = self.group if is_shared else {**self.given, **self.group, **vars(module)}
        feature = self.namespace.get("annotations")
        is_future = type(feature).__module__ == "__future__"
        self.flags = feature.compiler_flag & FUTURE_FLAGS if is_future else 0  # type: ignore[union-attr]
        sys.displayhook = sys.__displayhook__

    def names_for_tests(self) -> "dict[str, Any]":
        tests = self.imported, self.is_defined, self.is_documented
        return {**super().names_for_tests(), **{test.__name__: test for test in tests}}

    def imported(self, name: str) -> "Any":
        """What the import left under this dotted name, or None."""
        found = self.module
        for part in filter(None, name.split(".")):
            found = getattr(found, "__dict__", {}).get(part)
        return getattr(found, "fget", getattr(found, "__func__", found))

    def is_defined(self, name: str, line: int) -> bool:
        """Whether the definition that starts at this line is the one that the import left in place."""
        found = self.imported(name)
        code = getattr(library("inspect").unwrap(found), "__code__", None)
        has_examples = any(mark in (found.__doc__ or "") for mark in (">>>", ".. test", "```"))
        return has_examples and (code is None or code.co_firstlineno == line)

    def is_documented(self, name: str, line: str) -> bool:
        """Whether the import has put this line into the docstring of that name, or into __test__."""
        found = self.imported(name)
        texts = found.values() if isinstance(found, dict) else [found.__doc__]
        return any(line in str(text) for text in texts)

    def report(self, error: BaseException) -> None:
        traceback = library("traceback")
        if error.__cause__ or (error.__context__ and not error.__suppress_context__):
            traceback.print_exception(type(error), error, error.__traceback__)
        if "".join(self.capture.printed)[-1:] not in "\n":
            self.capture.write("\n")
        self.capture.write("Traceback (most recent call last):\n")
        self.capture.writelines(traceback.format_tb(error.__traceback__))
        self.capture.writelines(traceback.format_exception_only(type(error), error))
        if not self.is_imported:
            self.capture.write(
                f"The module cannot be imported by {sys.executable} (Python {sys.version.split()[0]}).\n"
                "To use another Python, activate its virtual environment"
                " or set adapters.python.command.\n"
            )
