"""The process's answers as arrays and DataFrames."""

from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kedge._errors import KedgeError, warn
from kedge._inputs import Input, is_frame
from kedge._process import Message, call


def example() -> pd.DataFrame:
    """Passages of the State of the Union addresses, with year, president and party. The first call fetches them."""
    return pd.DataFrame({**document["metadata"], "text": document["text"]} for document in call("example")["documents"])


def joined(answer: Message, column: str) -> NDArray[Any]:
    return np.concatenate([batch[column] for batch in answer["rows"]])


def listed(answer: Message, column: str) -> list[Any]:
    return list(chain.from_iterable(batch[column] for batch in answer["rows"]))


def names_of(answer: Message) -> NDArray[np.object_]:
    """Each row's topic. No topic is -1, and so the last name."""
    names = np.array([*answer["rows"][0]["names"], None], object)
    return names.take(joined(answer, "topic"))


def shares_of(answer: Message) -> NDArray[np.float64]:
    return joined(answer, "shares").reshape(-1, len(answer["rows"][0]["names"]))


def topics_table(topics: list[Message]) -> pd.DataFrame:
    def words(key: str) -> list[list[str]]:
        return [[word["word"] for word in topic[key]] for topic in topics]

    examples = [[row["excerpt"] for row in topic.get("typicalDocuments", []) if "excerpt" in row] for topic in topics]
    table = {
        "name": [topic["name"] for topic in topics],
        "documents": pd.array([topic.get("documents") for topic in topics], "Int64"),
        "prevalence": [topic["prevalence"] for topic in topics],
        "words": words("words"),
        "distinctive_words": words("distinctiveWords"),
        "coherence": np.array([topic["coherence"] for topic in topics], float),
        "examples": examples,
    }
    for name, key in {"stability": "stability", "is_new": "isNew"}.items():
        if key in topics[0]:
            table[name] = [topic.get(key) for topic in topics]
    return pd.DataFrame(table).rename_axis("id")


def with_tags(given: Any, read: Input, answer: Message) -> Any:
    """The input as a table of its own kind, with the tags after its columns."""
    tags = {
        "topic": names_of(answer),
        "confidence": joined(answer, "confidence"),
        "fit": joined(answer, "fit"),
        "tags": listed(answer, "tags"),
        "evidence": listed(answer, "evidence"),
    }
    return with_columns(table_of(given, read, answer), tags)


def table_of(given: Any, read: Input, answer: Message) -> Any:
    if read.paths:
        ids, texts, fields = zip(*listed(answer, "cells"), strict=True) if joined(answer, "fit").size else ((), (), ())
        table = pd.DataFrame(list(fields), pd.Index(ids, name="id"))
        table.insert(0, "kedge_text" if "text" in table else "text", list(texts))
        return table
    if is_frame(given):
        return given
    if hasattr(given, "to_frame"):
        return given.to_frame("text" if given.name in (None, "") else given.name)
    if read.texts is None:
        return pd.DataFrame(index=range(len(joined(answer, "fit"))))
    own = [text if isinstance(text, str) else text["tokens"] for text in read.texts]
    return pd.DataFrame({"text": pd.Series(given if isinstance(given, list) else own, dtype=object)})


def with_columns(table: Any, added: dict[str, Any]) -> Any:
    """Tagging a table again replaces its tags. A column of the user's own stays, and ours then gets a prefix."""
    has = set(table.columns)
    is_tagged = all(name in has for name in added)
    named = {
        f"kedge_{name}" if (f"kedge_{name}" if is_tagged else name) in has else name: values
        for name, values in added.items()
    }
    if not is_tagged and (moved := [name for name in named if name not in added]):
        taken = ", ".join(name.removeprefix("kedge_") for name in moved)
        warn("renamed-columns", f"The table has {taken} already, so Kedge adds {', '.join(moved)}")
    if isinstance(table, pd.DataFrame):
        return table.assign(**{name: pd.Series(values).to_numpy() for name, values in named.items()})
    import polars as pl

    def to_series(name: str, values: Any) -> pl.Series:
        if isinstance(values, list):
            return pl.Series(name, values, pl.List(pl.String))
        return (
            pl.Series(name, values.tolist(), pl.String)
            if values.dtype == object
            else pl.Series(name, values, nan_to_null=True)
        )

    return table.with_columns(to_series(name, values) for name, values in named.items())


def estimates_table(result: Message) -> pd.DataFrame:
    rows = [
        {"name": topic["name"], "documents": topic["documents"], **topic.get("estimate", {})}
        for topic in result["topics"]
    ]
    table = pd.DataFrame(rows).rename(columns={"value": "estimate"}).rename_axis("id")
    table.attrs["accuracy"] = result.get("accuracy")
    return table


def groups_table(result: Message) -> pd.DataFrame:
    """A row for each group and topic."""
    (grouping,), names = result["groupings"], [topic["name"] for topic in result["topics"]]
    groups = grouping["values"]
    figures = {"documents": "counts", "share": "shares", "low": "low", "high": "high"}
    table = pd.DataFrame({name: [value for group in groups for value in group[key]] for name, key in figures.items()})
    table.insert(0, "topic", names * len(groups))
    table.insert(2, "total", np.repeat([group["documents"] for group in groups], len(names)))
    if grouping["period"]:
        for place, edge in enumerate(["start", "end"]):
            table.insert(place, edge, np.array([group[edge] for group in groups], "datetime64[s]").repeat(len(names)))
    is_crossed = any("parts" in group for group in groups)
    values = np.array([group.get("parts", [group["value"]]) for group in groups], object).repeat(len(names), axis=0)
    columns = grouping["column"].split("+", 1) if is_crossed else [grouping["column"]]
    for place, column in enumerate(columns):
        table.insert(place, f"by_{column}" if column in table else column, values[:, place])
    return table


def spikes_table(result: Message) -> pd.DataFrame:
    (grouping,) = result["groupings"]
    if not grouping["period"]:
        raise KedgeError(
            "invalid-option", f"`by` is {grouping['column']!r}, which holds no dates; wanted a column of them"
        )
    # For two columns, a group's value has both, and only the period is wanted.
    periods = {
        group["value"]: group["parts"][group["parts"][0] == group["within"]] if "within" in group else group["value"]
        for group in grouping["values"]
    }
    rows = [
        {
            **spike,
            **{edge: periods[spike[edge]] for edge in ("from", "to")},
            "topic": result["topics"][spike["topic"]]["name"],
            "example": spike.get("typical", {}).get("excerpt"),
        }
        for spike in grouping.get("spikes", [])
    ]
    within = ["within"] if any("within" in group for group in grouping["values"]) else []
    return pd.DataFrame(
        rows, columns=["topic", *within, "from", "to", "documents", "expected", "total", "words", "example"]
    )
