"""Runs `server.py`, and spares it from loading or waiting for what it does not use yet."""

import functools
import importlib
import os
import runpy
import ssl
import sys
import types
import warnings
from concurrent.futures import ThreadPoolExecutor

import httpx
import pydantic
from pydantic._internal import _fields


def import_with_models_unbuilt(*libraries):
    """They define thousands of models, of which a conversation uses few. Each is built when it is first needed."""
    read_docstrings = _fields.extract_docstrings_from_cls
    # These only describe the libraries' own schemas, and are found by parsing the source once for each class.
    _fields.extract_docstrings_from_cls = lambda *_, **__: {}
    pydantic.BaseModel.model_config["defer_build"] = True
    with warnings.catch_warnings(action="ignore"):
        for library in libraries:
            importlib.import_module(library)
    del pydantic.BaseModel.model_config["defer_build"]
    _fields.extract_docstrings_from_cls = read_docstrings


def drop_parsed_vocabulary():
    """LiteLLM keeps a tokenizer's vocabulary as text, and also as the objects that it made the text from."""
    del sys.modules["litellm.utils"].json_data


def load_browser_when_used():
    """Merely asking whether there is a browser would import the library that drives one."""
    name = "openhands.tools.browser_use.server"

    class Driver:
        def __init__(self, **options):
            self.options, self.real = options, None

        def __getattr__(self, attribute):
            if self.real is None:
                if sys.modules.get(name) is stand_in:
                    del sys.modules[name]
                self.real = importlib.import_module(name).CustomBrowserUseServer(**self.options)
            return getattr(self.real, attribute)

        async def _close_all_sessions(self):
            if self.real is not None:
                await self.real._close_all_sessions()

    stand_in = sys.modules[name] = types.ModuleType(name)
    stand_in.CustomBrowserUseServer = Driver


def start_terminals_meanwhile():
    """A first message would wait up to a second for a shell that is not needed until the model has answered."""
    module = importlib.import_module("openhands.tools.terminal.impl")
    make, starter = module.TerminalExecutor, ThreadPoolExecutor(thread_name_prefix="terminal")

    class Terminal(module.ToolExecutor):
        def __init__(self, *args, **options):
            self.start = functools.partial(starter.submit, make, *args, **options)
            self.starting, self.interruptions = self.start(), 0

        def real(self):
            if self.starting.exception():
                self.starting = self.start()
            return self.starting.result()

        def if_started(self):
            return self.starting.result() if self.starting.done() and not self.starting.exception() else None

        def __getattr__(self, attribute):
            return getattr(self.real(), attribute)

        @property
        def is_pooled(self):
            """It is asked before each call, and a stop that came while it waited would go unheard."""
            return getattr(self.if_started(), "is_pooled", False)

        def __call__(self, action, conversation=None):
            interruptions, real = self.interruptions, self.real()
            if interruptions != self.interruptions:
                raise ValueError("The command was stopped before it ran.")
            return real(action, conversation)

        def interrupt(self):
            self.interruptions += 1
            if real := self.if_started():
                real.interrupt()

        def close(self):
            if not self.starting.exception():
                self.starting.result().close()

    module.TerminalExecutor = Terminal


def report_without_certificates():
    """Each webhook would read every root certificate while all agents wait, for plain HTTP to the supervisor."""
    service = importlib.import_module("openhands.agent_server.conversation_service")
    trusting_nobody = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    service.httpx = types.SimpleNamespace(**vars(httpx))
    service.httpx.AsyncClient = functools.partial(httpx.AsyncClient, verify=trusting_nobody)


import_with_models_unbuilt("litellm", "acp", "fastmcp")
drop_parsed_vocabulary()
load_browser_when_used()
server = runpy.run_path(os.path.join(os.path.dirname(__file__), "server.py"))
report_without_certificates()
start_terminals_meanwhile()
server["main"]()
