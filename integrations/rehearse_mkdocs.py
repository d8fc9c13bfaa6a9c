"""A MkDocs hook that runs rehearse before each build.

List this file under `hooks` in mkdocs.yml; its options go under `extra.rehearse`.
"""

import hashlib
import json
import logging
import subprocess
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import Files

log = logging.getLogger("mkdocs.plugins.rehearse")

OPTIONS = {"enabled": bool, "strict": bool, "files": list, "args": list, "binary": str}

# The problems that the last run found, under a digest of what it was given.
last_run: dict[str, list[str]] = {}


def find_problems(argv: list[str], folder: Path) -> list[str]:
    try:
        done = subprocess.run(argv, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    except OSError as error:
        return [f"cannot run {argv[0]}: {error.strerror}"]
    try:
        files = json.loads(done.stdout)["files"]
    except ValueError:
        files = []
    problems = [
        f"{file['path']}:{command['line']}: {command['reason']}: {command['command']!r}"
        for file in files
        for command in file["commands"]
        if command["status"] in ("failed", "error")
    ]
    if done.returncode != 0 and (done.stderr or not problems):
        problems.append(done.stderr.strip() or f"rehearse ended with status {done.returncode}")
    return problems


def digest(argv: list[str], pages: list[Path]) -> str:
    texts = [page.read_bytes() for page in pages]
    return hashlib.sha256(repr((argv, texts)).encode()).hexdigest()


def on_files(files: Files, config: MkDocsConfig) -> None:
    options = config["extra"].get("rehearse") or {}
    if not isinstance(options, dict):
        raise PluginError("extra.rehearse must be a mapping of options")
    for name, value in options.items():
        if name not in OPTIONS:
            raise PluginError(f"extra.rehearse.{name} is not one of: {', '.join(OPTIONS)}")
        if not isinstance(value, OPTIONS[name]):
            raise PluginError(f"extra.rehearse.{name} must be a {OPTIONS[name].__name__}")
    if not options.get("enabled", True):
        return
    # In the docs folder, reports name pages as MkDocs does.
    folder = Path(config["docs_dir"])
    pages = [page.src_uri for page in files.documentation_pages()]
    paths = options.get("files") or [page for page in pages if (folder / page).exists()] or ["."]
    argv = [options.get("binary", "rehearse"), "--reporter=json", "--annotate=never"]
    paths = [str(path) for path in paths]
    argv += [*map(str, options.get("args", [])), "--", *paths]
    # Commands that write in the docs folder make `mkdocs serve` build again, so running
    # them with each build would never end.
    key = digest(argv, [folder / page for page in [*pages, *paths] if (folder / page).is_file()])
    if key not in last_run:
        last_run.clear()
        last_run[key] = find_problems(argv, folder)
    problems = last_run[key]
    if problems and options.get("strict", True):
        raise PluginError("\n".join(["rehearse found problems:", *problems]))
    for problem in problems:
        log.warning("%s", problem)
