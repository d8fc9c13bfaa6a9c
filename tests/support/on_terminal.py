"""Runs a program on a pseudo-terminal, as a user would.

The first argument is JSON: pairs of a pattern or a ./file to wait for, and then keys to press or
the name of a signal to send; HANGUP closes the terminal. Prints, as JSON, the output, the exit
status and whether the terminal's mode came back.
"""

import fcntl
import json
import os
import re
import select
import signal
import subprocess
import sys
import termios
import time

PATIENCE_SECONDS = 60

master, slave = os.openpty()
mode = termios.tcgetattr(slave)
child = subprocess.Popen(
    sys.argv[2:],
    stdin=slave,
    stdout=slave,
    stderr=slave,
    start_new_session=True,
    preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),  # noqa: PLW1509
)
output = b""
deadline = time.monotonic() + PATIENCE_SECONDS


def read() -> bool:
    global output
    if time.monotonic() > deadline:
        child.kill()
        sys.exit(f"gave up after: {output.decode()}")
    if not select.select([master], [], [], 0.02)[0]:
        return False
    output += os.read(master, 65536)
    return True


seen = 0
for pattern, action in json.loads(sys.argv[1]):
    if pattern.startswith("./"):
        while not os.path.exists(pattern):
            read()
        seen = len(output)
    else:
        while not (match := re.compile(pattern.encode()).search(output, seen)):
            read()
        seen = match.end()
    if action == "HANGUP":
        os.close(master)
        print(json.dumps({"code": child.wait(PATIENCE_SECONDS), "isRestored": True}))
        sys.exit()
    if action.startswith("SIG"):
        child.send_signal(signal.Signals[action])
    else:
        os.write(master, action.encode())
while child.poll() is None:
    read()
while read():
    pass
# After a kill, it is another process that restores the mode.
deadline = time.monotonic() + (10 if child.returncode == -signal.SIGKILL else 0)
while termios.tcgetattr(slave) != mode and time.monotonic() < deadline:
    time.sleep(0.02)
is_restored = termios.tcgetattr(slave) == mode
print(json.dumps({"output": output.decode(), "code": child.returncode, "isRestored": is_restored}))
