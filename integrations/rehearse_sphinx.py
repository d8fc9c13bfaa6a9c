"""A Sphinx extension that runs rehearse on the project's pages after each build.

Put this file on sys.path, and add "rehearse_sphinx" to `extensions` in conf.py.
"""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util import logging

log = logging.getLogger(__name__)


def find_problems(app: Sphinx) -> Iterator[tuple[str | None, str]]:
    """Yields each problem's place, if it has one, and its message."""
    config = app.config
    sources = (str(app.env.doc2path(name, False)) for name in sorted(app.env.found_docs))
    suffixes = [suffix for suffix, kind in config.source_suffix.items() if kind == "markdown"]
    endings = (".md", *suffixes, ".rst", ".rest")
    files = config.rehearse_files or [path for path in sources if path.endswith(endings)]
    if isinstance(files, str) or isinstance(config.rehearse_args, str):
        yield None, "rehearse_files and rehearse_args must be lists"
        return
    if not files:
        yield None, "rehearse: the project has no Markdown or reStructuredText page to check"
        return
    argv = [config.rehearse_binary, "--reporter=json", "--annotate=never", *config.rehearse_args]
    try:
        done = subprocess.run(
            [*argv, "--", *files],
            cwd=app.srcdir,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
    except OSError as error:
        yield None, f"cannot run {config.rehearse_binary}: {error.strerror}"
        return
    for file in json.loads(done.stdout)["files"] if done.stdout.startswith("{") else []:
        for command in file["commands"]:
            if command["status"] in ("failed", "error"):
                place = f"{Path(app.srcdir, file['path'])}:{command['line']}"
                yield place, f"{command['reason']}: {command['command']!r}"
    if done.returncode != 0 and (done.stderr or done.returncode != 1):
        yield None, done.stderr.strip() or f"rehearse ended with status {done.returncode}"


def check_transcripts(app: Sphinx, build_error: Exception | None) -> None:
    if build_error or not app.config.rehearse_enabled:
        return
    for place, message in find_problems(app):
        if app.config.rehearse_strict:
            log.error("%s", message, location=place)
            app.statuscode = 1
        else:
            log.warning("%s", message, location=place)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("rehearse_enabled", True, "")
    app.add_config_value("rehearse_strict", True, "")
    app.add_config_value("rehearse_files", [], "")
    app.add_config_value("rehearse_args", [], "")
    app.add_config_value("rehearse_binary", "rehearse", "")
    app.connect("build-finished", check_transcripts)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
