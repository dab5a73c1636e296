"""Refines a model over a corpus that lies on many machines, as the commands `pass` and `merge` do.

The sums are whole numbers, so any partitions in any order give the same model.
"""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from kedge import _inputs as inputs
from kedge import _tables as tables
from kedge._errors import snake_case
from kedge._model import Kedge
from kedge._process import call


def count(model: Kedge, texts: Iterable[str | None], new_words: float = 0) -> bytes:
    """The sums of one partition, in constant memory. Unknown words are sought in `new_words` of its texts."""
    batches = inputs.in_batches(text if isinstance(text, str) else "" for text in texts)
    return bytes(call("pass", model._model(), batches, newWords=new_words, threads=model.threads)["sums"])


def add(first: bytes, second: bytes) -> bytes:
    """The sums of two partitions."""
    return bytes(call("add", first=first, second=second)["sums"])


def merge(model: Kedge, sums: bytes, new_names: bool = False) -> Kedge:
    """The next model, from the sums of the whole corpus. With `new_names`, a name that no longer fits gives way."""
    return Kedge(**model.get_params())._keep(call("merge", model._model(), sums=sums, newNames=new_names))


def tag(model: Kedge, texts: Any) -> pd.DataFrame:
    """The columns of `infer --brief`: `topic` by id, `name`, `confidence` and `fit`."""
    answer, _ = model._run("infer", texts, {}, wanted=[])
    ids = pd.Series(tables.joined(answer, "topic"), dtype="Int32")
    figures = {name: tables.joined(answer, name) for name in ("confidence", "fit")}
    return pd.DataFrame({"topic": ids.mask(ids < 0), "name": tables.names_of(answer), **figures})


def from_flags(flags: Sequence[str]) -> Kedge:
    """An unfitted model with the options of some flags of `mine`, for a job that has a command line."""
    return Kedge(**{snake_case(name): value for name, value in call("options", flags=flags)["options"].items()})


def check_save(path: str | os.PathLike[str], *, force: bool = False) -> None:
    """Fails now, and not after a long job, if a new model could not be saved at `path`."""
    call("save", path=inputs.absolute(path), force=force)
