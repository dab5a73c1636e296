"""From what a user hands over to what the process reads."""

import math
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from kedge._errors import KedgeError, camel_case, warn

BATCH = {"documents": 10_000, "characters": 2**23}
REVIEW_COLUMN = "correct_topic"


@dataclass
class Input:
    """One of paths, a matrix and texts."""

    paths: list[str] | None = None
    matrix: Any = None
    texts: list[Any] | None = None
    # The table that the texts are a column of, and that column's name.
    frame: Any = None
    column: Any = None
    # What goes with each text, by column.
    fields: dict[str, list[Any]] = field(default_factory=dict)

    def batches(self) -> Iterator[list[Any]]:
        documents: Iterable[Any] = self.texts or []
        if self.fields:
            rows = (dict(zip(self.fields, row, strict=True)) for row in zip(*self.fields.values(), strict=True))
            documents = (
                {**({"text": text} if isinstance(text, str) else text), "metadata": row}
                for text, row in zip(documents, rows, strict=True)
            )
        return in_batches(documents)

    def add_columns(self, named_in: Iterable[Any] | None = None) -> None:
        """Takes along the frame's other columns: all, or those whose names are in some options."""
        if self.frame is None:
            return
        asked = None if named_in is None else "\n".join(map(plain, named_in))
        columns = [(name, column_at(self.frame, at)) for at, name in enumerate(self.frame.columns)]
        if isinstance(self.frame, pd.DataFrame):
            index = self.frame.index
            columns += [(name, index.get_level_values(at)) for at, name in enumerate(index.names) if name is not None]
        for name, column in columns:
            is_asked = asked is None or (plain(name) and plain(name) in asked)
            if is_asked and name != self.column and str(name) not in self.fields:
                self.fields[str(name)] = [to_cell(value) for value in column.to_list()]

    def add_values(self, option: str, values: Any, given: Any) -> str:
        """Makes a column of the values that an option has in place of a column's name, and returns its name."""
        if self.texts is None:
            raise KedgeError("invalid-option", f"`{option}` as values goes with texts; for a file, name its column")
        if not hasattr(values, "__iter__"):
            raise KedgeError("invalid-option", f"`{option}` is {values!r:.60}, wanted a column's name or its values")
        if is_frame(values):
            return self.add_review(values)
        name = str(getattr(values, "name", None) or option)
        # Pandas would match these by their index, so a silent match by position would be a surprise.
        has_index = isinstance(values, pd.Series) and isinstance(given, pd.Series | pd.DataFrame)
        if has_index and not values.index.equals(given.index):
            if name == REVIEW_COLUMN:
                raise KedgeError("invalid-option", "`labels` is one column of a review; give the whole review")
            nested = values.index.isin(given.index).all() or given.index.isin(values.index).all()
            if not (nested and values.index.is_unique and given.index.is_unique):
                found = f"`{option}` has another index than the texts"
                raise KedgeError("invalid-option", f"{found}; give the same, or an array")
            values = values.astype(object).reindex(given.index)
        self.fields[name] = cells = [to_cell(value) for value in to_list(values)]
        if len(cells) != len(self.texts):
            found = f"`{option}` has {len(cells)} values, and there are {len(self.texts)} texts"
            raise KedgeError("invalid-option", f"{found}; wanted one for each, with None where it is not known")
        return name

    def add_review(self, table: Any) -> str:
        """Its rows go after the corpus, as a second file's would, and Kedge finds the rows that they are copies of."""
        if not {"picked", REVIEW_COLUMN} <= set(table.columns):
            raise KedgeError("invalid-option", "`labels` is a table, and no review; wanted one column, or its name")
        review = read_frame(table, None, self.column)
        review.add_columns()
        own, more = self.texts or [], review.texts or []
        self.fields = {
            name: self.fields.get(name, [None] * len(own)) + review.fields.get(name, [None] * len(more))
            for name in self.fields | review.fields
        }
        self.texts = own + more
        return REVIEW_COLUMN


def in_batches(documents: Iterable[Any]) -> Iterator[list[Any]]:
    waiting = iter(documents)
    while True:
        batch, characters = [], 0
        for document in islice(waiting, BATCH["documents"]):
            batch.append(document)
            characters += len(
                document if isinstance(document, str) else document.get("text") or document.get("tokens", "")
            )
            if characters >= BATCH["characters"]:
                break
        if not batch:
            return
        yield batch


def read(given: Any, text: Any = None, usual: Any = None) -> Input:
    """`text` names a column, and `usual` is the one to try without it."""
    if isinstance(given, str | os.PathLike):
        return Input(paths=[to_path(given)])
    if is_frame(given):
        return read_frame(given, text, usual)
    if hasattr(given, "to_pylist"):
        given = given.to_pylist()
    if hasattr(given, "__array__") and not hasattr(given, "to_list"):
        given = np.asarray(given)
    if sparse.issparse(given) or (isinstance(given, np.ndarray) and given.dtype.kind in "biufc"):
        return Input(matrix=given)
    if isinstance(given, Mapping | bytes) or not isinstance(given, Iterable):
        raise KedgeError("invalid-request", f"Found {type(given).__name__}, wanted texts, a table, a path or counts")
    values = to_list(given)
    if values and all(isinstance(value, os.PathLike) for value in values):
        return Input(paths=[to_path(value) for value in values])
    if text is not None:
        raise KedgeError("invalid-option", f"`text` names a column, and the input is a {type(given).__name__}")
    if values and is_list(values[0]) and len(values[0]) > 0 and is_number(values[0][0]):
        return Input(matrix=given)
    if isinstance(given, np.ndarray) and given.ndim > 1:
        if given.shape[1:] != (1,):
            raise KedgeError("invalid-request", f"Found texts of the shape {given.shape}, wanted one column of them")
        values = given[:, 0].tolist()
    return Input(texts=to_documents(values), column=getattr(given, "name", None))


def read_frame(frame: Any, text: Any, usual: Any) -> Input:
    names = list(frame.columns)
    if text is None:
        kinds = [column_at(frame, at).head(1000).to_list() for at in range(len(names))]
        if all(values and all(map(is_number, values)) for values in kinds):
            return Input(matrix=frame)
        worded = [name for name, values in zip(names, kinds, strict=True) if any(isinstance(v, str) for v in values)]
        text = next((name for name in (usual, "text") if name in names), None)
        if text is None and 1 in (len(names), len(worded)):
            text = (worded or names)[0]
    if names.count(text) != 1:
        found = "Found no `text`" if text is None else f"`text` is {text!r}"
        raise KedgeError("invalid-option", f"{found}, wanted the name of one of the columns {str(names):.300}")
    return Input(texts=to_documents(column_at(frame, names.index(text)).to_list()), frame=frame, column=text)


def absolute(path: str | os.PathLike[str]) -> str:
    return str(Path(os.path.expanduser(path)).absolute())


def to_path(given: str | os.PathLike[str]) -> str:
    path = absolute(given)
    if given == "" or not os.path.exists(path):
        hint = "; a str is a path, so put a single text in a list" if isinstance(given, str) else ""
        raise FileNotFoundError(f"There is no file or folder {os.fspath(given)!r:.200}{hint}")
    return path


def to_documents(values: list[Any]) -> list[Any]:
    """A missing value is an empty text, and so keeps its row. A list is a document's tokens."""
    documents: list[Any] = []
    for value in values:
        if isinstance(value, str):
            documents.append(value)
        elif is_list(value) and all(isinstance(token, str) for token in value):
            documents.append({"tokens": list(value)})
        elif pd.api.types.is_scalar(value) and not isinstance(value, bytes):
            documents.append("" if pd.isna(value) else str(value))
        else:
            found = f"Found {value!r:.60} at position {len(documents)}"
            raise KedgeError("invalid-request", f"{found}, wanted a text, a list of words or None")
    return documents


def to_cell(value: Any) -> Any:
    """As a table's file would have it. A date keeps its own zone, and a large number its digits."""
    if is_list(value):
        return [to_cell(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): to_cell(item) for key, item in value.items()}
    if pd.isna(value) is True:
        return None
    return value if isinstance(value, bool) or (isinstance(value, float) and math.isfinite(value)) else str(value)


def to_entries(matrix: Any) -> dict[str, Any]:
    entries = sparse.coo_array(matrix)
    rows, cols = (indices.astype(np.int32) for indices in (entries.row, entries.col))
    values = np.ceil(entries.data, dtype=np.float64)
    if (values != entries.data).any():
        advice = "Kedge needs counts, so they were rounded up; a CountVectorizer gives better topics"
        warn("not-counts", f"The matrix has fractions, as tf-idf has. {advice}")
    return {"shape": entries.shape, "rows": rows, "cols": cols, "values": values}


def to_vectors(given: Any) -> dict[str, Any]:
    try:
        is_file = isinstance(given, str | os.PathLike)
        vectors = np.load(given) if is_file else np.asarray(given.to_list() if hasattr(given, "to_list") else given)
        vectors = vectors.astype(np.float32 if vectors.dtype == np.float32 else np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise KedgeError("invalid-vectors", f"`vectors` is no array of numbers ({error})") from None
    if vectors.ndim != 2 or vectors.shape[1] == 0:
        raise KedgeError("invalid-vectors", f"`vectors` has the shape {vectors.shape}, wanted a row for each text")
    return {"vectors": vectors, "dimensions": vectors.shape[1]}


def to_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """As the library names them. Kedge checks them itself."""
    options = {camel_case(name): value for name, value in given.items() if value is not None}
    options.update({name: list(value) for name, value in options.items() if isinstance(value, tuple)})
    if isinstance(seeds := options.get("seeds"), Mapping):
        options["seeds"] = [{"name": str(name), **to_seed(seed)} for name, seed in seeds.items()]
    elif isinstance(seeds, list):
        options["seeds"] = [seed if isinstance(seed, Mapping) else to_seed(seed) for seed in seeds]
    return options


def to_seed(seed: Any) -> dict[str, Any]:
    return {"description" if isinstance(seed, str) else "words": seed}


def plain(name: Any) -> str:
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def is_frame(given: Any) -> bool:
    return isinstance(given, pd.DataFrame) or hasattr(given, "get_column")


def column_at(frame: Any, at: int) -> Any:
    return frame.iloc[:, at] if isinstance(frame, pd.DataFrame) else frame.to_series(at)


def to_list(values: Any) -> list[Any]:
    convert: Callable[[], list[Any]] | None = getattr(values, "to_list", None) or getattr(values, "tolist", None)
    return convert() if convert else list(values)


def is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | set | np.ndarray)


def is_number(value: Any) -> bool:
    return isinstance(value, Number) and value == value
