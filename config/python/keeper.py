"""Runs one of the servers for the supervisor, and takes every process that it started down with it.

The first line of stdin is the plan, as JSON; it holds keys, which arguments and the initial environment would
show to other processes. The end of stdin means stop, so a supervisor that is killed leaves nothing behind.
"""

import contextlib
import ctypes
import gc
import json
import os
import platform
import runpy
import signal
import socket
import sys
import threading
import time

import filelock
import psutil
import uvicorn

MARK = "AGENT_CANVAS_STARTED_BY"
READY = "agent-canvas: listening on port"
GRACE_SECONDS = 3


def take_stdin():
    """Commands inherit stdin, and must neither wait on ours nor hold it open."""
    lifeline = os.fdopen(os.dup(0), encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return lifeline


def marked(mark):
    """Finds daemons such as tmux, which are nobody's descendants, by the variable that they inherited."""
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if process.pid != os.getpid() and process.environ().get(MARK) == mark:
                yield process


def kill(processes):
    # psutil compares start times first, so a recycled process id is never signalled.
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


def free_port(preferred):
    with socket.socket() as probe:
        if os.name == "posix":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", preferred))
        except OSError:
            probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def settle_memory():
    """What the start made and still uses is there to stay, so no later collection looks at it."""
    gc.collect()
    gc.freeze()
    gc.enable()
    # The GNU C library keeps what was freed, unless it is asked.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def announce_when_listening(port):
    """Only this process can say that the port is its own: anything else could answer a probe."""
    startup = uvicorn.Server.startup

    async def announcing(server, *args, **kwargs):
        await startup(server, *args, **kwargs)
        if server.started:
            print(f"\n{READY} {port}", flush=True)
        settle_memory()

    uvicorn.Server.startup = announcing


def main():
    # One collection at the end of the start costs less than many during it.
    gc.disable()
    lifeline = take_stdin()
    plan = json.loads(lifeline.readline())
    mark = os.path.realpath(plan["lock"])
    descendants = []
    stopping = threading.Event()

    def kill_all():
        kill([*descendants, *psutil.Process().children(recursive=True), *marked(mark)])

    def stop_with_supervisor():
        lifeline.read()
        stopping.set()
        descendants.extend(psutil.Process().children(recursive=True))
        signal.raise_signal(signal.SIGTERM)
        # A server waits for a running tool call without limit.
        time.sleep(GRACE_SECONDS)
        kill_all()
        os._exit(0)

    with filelock.FileLock(plan["lock"]):
        kill(marked(mark))
        port = str(free_port(plan["port"]))
        os.environ.update({name: value.replace("{port}", port) for name, value in plan["env"].items()})
        os.environ[MARK] = mark
        sys.argv = [plan["program"], "--host", "127.0.0.1", "--port", port]
        announce_when_listening(port)
        # uvicorn raises the signal again once it has shut down, which by default would skip the clean-up.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        threading.Thread(target=stop_with_supervisor, daemon=True).start()
        try:
            runpy.run_path(plan["program"], run_name="__main__")
        finally:
            kill_all()
            if stopping.is_set():
                # Unloading the interpreter would take seconds.
                os._exit(0)


main()
