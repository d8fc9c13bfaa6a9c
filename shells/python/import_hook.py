"""Makes a Python that starts in a copy import the project's modules from that copy.

An editable install names the real project, and may lie in an environment that is not copied.
Every Python of a page runs this, so it imports only what is loaded already.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HERE = os.path.dirname(__file__)

with open(os.path.join(HERE, "layout"), "rb") as layout:
    ROOT, *ORIGINALS = os.fsdecode(layout.read()).split("\0")


def in_copy(path: str) -> str:
    if not os.path.isabs(path) or path.startswith(ROOT):
        return path
    real = os.path.realpath(path)
    is_copied = any((real + "/").startswith(original + "/") for original in ORIGINALS)
    return ROOT + real if is_copied and not real.startswith(ROOT) else path


class CopyFinder:
    """Corrects what the other finders find, since some installs use a finder or a link of their own."""

    @classmethod
    def find_spec(cls, name: str, path: "Any" = None, target: "Any" = None) -> "Any":
        finders: list[Any] = sys.meta_path
        for finder in finders[finders.index(cls) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                # What a package holds is found through the package's own folders.
                return spec if path and finder is PATH_FINDER else cls.corrected(spec)
        return None

    @staticmethod
    def corrected(spec: "Any") -> "Any":
        folders = list(spec.submodule_search_locations or ())
        copies = [in_copy(folder) for folder in folders]
        origin = in_copy(spec.origin) if spec.has_location else spec.origin
        if origin != spec.origin:
            spec = IMPORTLIB.spec_from_file_location(spec.name, origin) or spec
        if copies != folders:
            spec.submodule_search_locations = copies
        return spec


IMPORTLIB = sys.modules["_frozen_importlib_external"]
PATH_FINDER = IMPORTLIB.PathFinder

sys.path[:] = [in_copy(folder) for folder in sys.path if folder != HERE]
sys.meta_path.insert(0, CopyFinder)

# The sitecustomize that ours hides must still run.
ours = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError as error:
    sys.modules["sitecustomize"] = ours
    if error.name != "sitecustomize":
        raise
