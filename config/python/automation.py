"""The automation service, made to look for new runs as soon as a request may have queued one."""

import argparse
import asyncio

import uvicorn

from openhands.automation import app as service

requested = asyncio.Event()


class Shutdown:
    """The dispatcher rests by waiting for the shutdown until a time-out, which a request brings forward."""

    def __init__(self, event):
        self.is_set = event.is_set

    async def wait(self):
        await requested.wait()
        requested.clear()
        raise TimeoutError


async def app(scope, receive, send):
    await service.app(scope, receive, send)
    if scope.get("method") == "POST":
        requested.set()


dispatch = service.dispatcher_loop
service.dispatcher_loop = lambda *args, shutdown_event, **options: dispatch(
    *args, shutdown_event=Shutdown(shutdown_event), **options
)

parser = argparse.ArgumentParser()
parser.add_argument("--host")
parser.add_argument("--port", type=int)
uvicorn.run(app, **vars(parser.parse_args()))
