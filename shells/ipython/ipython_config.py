"""Feeds rehearse's commands to IPython's own shell, which loads this as its config.

../repl/protocol.ts lists the requests.
"""

import os
import sys
from signal import SIG_IGN, SIGINT, default_int_handler, signal
from typing import Any


class Driver:
    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.replies = open(os.dup(1), "w", buffering=1, encoding="utf-8")
        self.status = 0
        self.value: object = None

    def run(self, text: str) -> None:
        self.execute(text, store_history=True)

    def quiet(self, text: str) -> None:
        hook = self.shell.displayhook
        hook.write_output_prompt = hook.write_format_data = lambda *_: None
        self.execute(text, store_history=False)
        del hook.write_output_prompt, hook.write_format_data

    def execute(self, text: str, store_history: bool) -> None:
        self.status = 1
        try:
            signal(SIGINT, default_int_handler)
            source = bytes.fromhex(text).decode()
            result = self.shell.run_cell(source, store_history=store_history)
            self.status, self.value = int(not result.success), result.result
            signal(SIGINT, SIG_IGN)
        except KeyboardInterrupt:
            signal(SIGINT, SIG_IGN)

    def show(self, _: str) -> None:
        formats = self.shell.display_formatter.format(self.value)[0]
        print(formats.get("text/plain", ""), file=self.replies)

    def errors(self, path: str) -> None:
        with open(path or os.dup(self.replies.fileno()), "ab") as file:
            os.dup2(file.fileno(), 2)

    def say(self, text: str) -> None:
        print(text % self.status, file=self.replies)

    def serve(self) -> None:
        os.set_inheritable(3, False)
        signal(SIGINT, SIG_IGN)
        streams = sys.stderr, sys.stdout
        for stream in streams:
            stream.reconfigure(line_buffering=True)  # type: ignore[union-attr]
        for request in open(3):
            verb, _, text = request.rstrip("\n").partition(" ")
            getattr(self, verb)(text)
            for stream in streams:
                stream.flush()
            if not self.shell.keep_running:
                return


def install(config: Any) -> None:
    # An IPython that the page starts must not load this file.
    del os.environ["IPYTHONDIR"]
    config.InteractiveShell.colors = "nocolor"
    config.HistoryManager.hist_file = ":memory:"
    module: Any = sys.modules["IPython.terminal.interactiveshell"]
    module.TerminalInteractiveShell.mainloop = lambda shell: Driver(shell).serve()


install(globals()["get_config"]())
