"""Runs Kedge's built package, on the driver and on the executors."""

import csv
import io
import json
import subprocess
import tempfile
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO

import pyarrow as pa
from pyspark import SparkFiles

PACKAGE = "kedge"
TEXT = "kedge_text"
FILE = "kedge_file"
AS_LINES = ("-", "--input-format", "jsonl")


class KedgeError(Exception):
    """What Kedge, or the job, has found wrong with the input."""


def as_lines(texts: Iterable[str | None]) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    return "\n".join([*map(encode, texts), ""]).encode()


class Feed:
    """A partition as JSON lines. It remembers which files they came from, for a message to name."""

    def __init__(self, batches: Iterable[pa.RecordBatch]) -> None:
        self.batches = batches
        self.files: deque[str] = deque(maxlen=3)

    def __iter__(self) -> Iterator[bytes]:
        for batch in self.batches:
            self.files.extend(name for name in batch[FILE].unique().to_pylist() if name not in self.files)
            try:
                yield as_lines(batch[TEXT].to_pylist())
            except UnicodeDecodeError:
                raise KedgeError(f"{first_undecodable(batch)} has a text that is not UTF-8; wanted UTF-8") from None


def first_undecodable(batch: pa.RecordBatch) -> str:
    for row, text in enumerate(batch[TEXT]):
        try:
            text.as_py()
        except UnicodeDecodeError:
            return str(batch[FILE][row])
    return "A file"


@dataclass(frozen=True)
class Kedge:
    deno: str

    @contextmanager
    def running(self, args: Sequence[str], folder: Path, lines: Iterable[bytes] = ()) -> Iterator[IO[bytes]]:
        """Gives a command's output, while a thread writes its input."""
        package = Path(SparkFiles.get(PACKAGE))
        flags = dict(json.loads((package / "tasks.json").read_text()))[args[0]]["flags"]
        command = [self.deno, "run", "-q", "--no-config", "--no-lock", *flags, str(package / "command/kedge.js"), *args]
        failures: list[Exception] = []
        with (
            tempfile.TemporaryFile() as notes,
            subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=notes) as child,
        ):
            stdin, stdout = child.stdin, child.stdout
            assert stdin and stdout

            def write() -> None:
                try:
                    for piece in lines:
                        stdin.write(piece)
                        stdin.flush()
                except BrokenPipeError:
                    pass  # Kedge has stopped, and says why.
                except Exception as error:
                    failures.append(error)
                    child.kill()
                finally:
                    with suppress(BrokenPipeError):
                        stdin.close()

            writer = threading.Thread(target=write, daemon=True)
            writer.start()
            try:
                yield stdout
            except BaseException:
                child.kill()
                raise
            writer.join()
            if failures:
                raise failures[0]
            if child.wait() != 0:
                notes.seek(0)
                place = f" (while reading {', '.join(lines.files)})" if isinstance(lines, Feed) else ""
                raise KedgeError(f"kedge {args[0]}{place}: {notes.read().decode().strip()}")

    def run(self, args: Sequence[str], files: dict[str, bytes], lines: Iterable[bytes] = ()) -> bytes:
        """Runs a command among `files`. Returns the file `out` if it writes one, and else what it prints."""
        with folder_of(files) as folder:
            with self.running(args, folder, lines) as output:
                printed = output.read()
            return (folder / "out").read_bytes() if (folder / "out").exists() else printed

    def count(self, model: bytes, batches: Iterable[pa.RecordBatch], new_words: float) -> Iterator[pa.RecordBatch]:
        """The sums of one partition, as one row. An empty partition has none."""
        filled = (batch for batch in batches if batch.num_rows > 0)
        if (first := next(filled, None)) is None:
            return
        args = ["pass", "--model", "model", *AS_LINES, "--out", "out", "--new-words", str(new_words), "--threads", "1"]
        sums = self.run(args, {"model": model}, Feed(chain([first], filled)))
        yield pa.record_batch([pa.array([sums], pa.binary())], ["sums"])

    def add(self, first: bytes, second: bytes) -> bytes:
        return self.run(["merge", "first", "second", "--out", "out"], {"first": first, "second": second})

    def tag(self, model: bytes, names: Sequence[str], batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """Each batch without the job's own columns, and with a topic, a name, a confidence and a fit for each row."""
        filled = (batch for batch in batches if batch.num_rows > 0)
        if (first := next(filled, None)) is None:
            return
        waiting: deque[pa.RecordBatch] = deque()

        def remembered() -> Iterator[pa.RecordBatch]:
            for batch in chain([first], filled):
                waiting.append(batch)
                yield batch

        args = ["infer", "--model", "model", *AS_LINES, "--brief", "--threads", "1"]
        with folder_of({"model": model}) as folder, self.running(args, folder, Feed(remembered())) as output:
            topics: list[int | None] = []
            confidences: list[float | None] = []
            fits: list[float] = []
            rows = csv.reader(io.TextIOWrapper(output, "utf-8", newline=""))
            for _, topic, _, confidence, fit in islice(rows, 1, None):
                topics.append(int(topic) if topic else None)
                confidences.append(float(confidence) if confidence else None)
                fits.append(float(fit))
                if len(fits) < waiting[0].num_rows:
                    continue
                batch = waiting.popleft().drop_columns([TEXT, FILE])
                named = pa.array([None if topic is None else names[topic] for topic in topics], pa.string())
                figures = [pa.array(values, pa.float64()) for values in (confidences, fits)]
                columns = [*batch.columns, pa.array(topics, pa.int32()), named, *figures]
                yield pa.record_batch(columns, [*batch.schema.names, "topic", "name", "confidence", "fit"])
                topics, confidences, fits = [], [], []
        if waiting:
            raise KedgeError("kedge infer gave fewer rows than it was given")


@contextmanager
def folder_of(files: dict[str, bytes]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="kedge-") as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        yield Path(folder)
