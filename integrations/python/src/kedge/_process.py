"""The one process that serves all calls. cli/pipe/messages.ts has the form of its messages."""

import atexit
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any, cast
from urllib.parse import urlsplit

import numpy as np
from deno import find_deno_bin

from kedge._built import FLAGS
from kedge._errors import KedgeError, in_python_terms, warn

Message = dict[str, Any]

SWITCHES = ["DENO_NO_PACKAGE_JSON", "DENO_NO_UPDATE_CHECK", "DENO_UNSTABLE_LAZY_DYNAMIC_IMPORTS", "NO_COLOR"]


@dataclass(frozen=True)
class ModelFile:
    """Models live in Python, so that none is lost with the process."""

    content: bytes = field(repr=False)
    source: str = "The model"

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


def to_json(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return sorted(value) if isinstance(value, set | frozenset) else list(value)
    raise KedgeError("invalid-option", f"Found {value!r:.60} among the options, wanted a number, a text or a list")


def encode(message: Mapping[str, Any]) -> list[bytes | memoryview]:
    given = {
        name: np.frombuffer(value, np.uint8) if isinstance(value, bytes) else value for name, value in message.items()
    }
    arrays = {name: np.ravel(value) for name, value in given.items() if isinstance(value, np.ndarray)}
    head = {name: value for name, value in given.items() if name not in arrays and value is not None}
    head["arrays"] = [[name, array.dtype.name, array.nbytes] for name, array in arrays.items()]
    try:
        text = json.dumps(head, default=to_json, allow_nan=False).encode()
    except KedgeError:
        raise
    except ValueError:
        raise KedgeError("invalid-option", "Found NaN or an infinity among the options, wanted a number") from None
    return [len(text).to_bytes(4, "little"), text, *(array.data for array in arrays.values())]


class Process:
    def __init__(self) -> None:
        # A mirror of the hub takes the place of its main host.
        hub = urlsplit(os.environ.get("HF_ENDPOINT", "")).netloc.rpartition("@")[2] or "huggingface.co"
        flags = [flag.replace("huggingface.co", hub) for flag in FLAGS]
        # The folder that the user is in may be a project with settings of its own.
        isolation = ["--no-prompt", "--no-config", "--no-lock", "--node-modules-dir=none"]
        self.notes = tempfile.TemporaryFile()  # noqa: SIM115
        self.child = subprocess.Popen(
            [find_deno_bin(), "run", "-q", *isolation, *flags, Path(__file__).with_name("_built") / "pipe.js"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.notes,
            # A buffer's lock could be held by another thread at a fork.
            bufsize=0,
            cwd=tempfile.gettempdir(),
            env=os.environ | dict.fromkeys(SWITCHES, "1"),
            # Ctrl-C is for Python alone, which then decides.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.input, self.output = cast(IO[bytes], self.child.stdin), cast(IO[bytes], self.child.stdout)

    def send(self, pieces: Iterable[bytes | memoryview]) -> None:
        for piece in pieces:
            left = memoryview(piece).cast("B")
            try:
                while left:
                    left = left[self.input.write(left) :]
            except OSError:
                raise self.failure() from None

    def receive(self) -> Message:
        message: Message = json.loads(self.read(int.from_bytes(self.read(4), "little")))
        for name, kind, size in message.pop("arrays"):
            content = self.read(size)
            message[name] = bytes(content) if kind == "uint8" else np.frombuffer(content, kind)
        return message

    def read(self, size: int) -> bytearray:
        content = bytearray(size)
        left = memoryview(content)
        while left:
            if not (filled := self.output.readinto(left)):  # type: ignore[attr-defined]
                raise self.failure()
            left = left[filled:]
        return content

    def failure(self) -> KedgeError:
        status = self.child.wait()
        self.notes.seek(0)
        notes = self.notes.read().decode(errors="replace").strip()[-2000:]
        how = (
            f"was killed by signal {-status}, perhaps for want of memory"
            if status < 0
            else f"ended with status {status}"
        )
        return KedgeError("worker-failed", f"Kedge's process {how}; the next call starts another\n{notes}".strip())

    def stop(self) -> None:
        # This gives it the time to remove a file that it has half written.
        self.child.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.child.wait(2)
        self.child.kill()
        self.child.wait()
        self.close()

    def close(self) -> None:
        for file in (self.input, self.output, self.notes):
            file.close()


class Caller:
    """Starts the process when it is needed, and lets threads take turns with it."""

    def __init__(self) -> None:
        self.lock, self.is_busy = threading.RLock(), False
        self.process: Process | None = None

    def __call__(
        self, job: str, model: ModelFile | None = None, batches: Iterable[list[Any]] = (), **call: Any
    ) -> Message:
        """The job's answer, with the batches of tagged `rows` that came before it."""
        with suppress(OSError):
            call["folder"] = os.getcwd()
        pieces = encode({"job": job, "modelId": model and model.id, "options": {}, **call})
        with self.lock:
            if self.is_busy:
                raise RuntimeError("Kedge was called while it was reading texts; make a list of them first")
            try:
                self.is_busy = True
                answer = self.converse(pieces, model, batches)
            except BaseException:
                self.stop()
                raise
            finally:
                self.is_busy = False
        if error := answer.get("error"):
            raise KedgeError(error["code"], in_python_terms(error["message"]))
        for warning in answer["warnings"]:
            warn(warning["code"], in_python_terms(warning["message"]))
        return answer

    def converse(
        self, call: list[bytes | memoryview], model: ModelFile | None, batches: Iterable[list[Any]]
    ) -> Message:
        if self.process and self.process.child.poll() is not None:
            self.stop()
        process = self.process = self.process or Process()
        process.send(call)
        waiting, rows, bar = iter(batches), [], Bar()
        try:
            while True:
                message = process.receive()
                if "bar" in message:
                    bar.draw(message["bar"])
                elif "names" in message:
                    rows.append(message)
                elif message.get("need") == "documents":
                    process.send(encode({"documents": next(waiting, None)}))
                elif message.get("need") == "model" and model:
                    process.send(encode({"model": model.content, "source": model.source}))
                else:
                    return {**message, "rows": rows}
        finally:
            bar.draw("")

    def stop(self) -> None:
        process, self.process = self.process, None
        if process:
            process.stop()

    def leave_to_parent(self) -> None:
        """After a fork, the process is the parent's, and must see the pipe close when that one ends."""
        if self.process:
            self.process.close()
            self.process.child.poll()
        self.lock, self.is_busy, self.process = threading.RLock(), False, None


class Bar:
    """The command's own progress bar, in a terminal or a notebook. Some notebooks know no code but the return."""

    def __init__(self) -> None:
        self.width = 0

    def draw(self, line: str) -> None:
        line = line.replace("\x1b[K", "").strip("\r")
        is_notebook = type(sys.stderr).__module__.startswith("ipykernel")
        if (line or self.width) and sys.stderr and (is_notebook or sys.stderr.isatty()):
            print(f"\r{line.ljust(self.width)}", end="" if line else "\r", file=sys.stderr, flush=True)
            self.width = len(line)


call = Caller()
atexit.register(call.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=call.leave_to_parent)
