import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_non_negative, validate_data

from kedge import _inputs as inputs
from kedge import _tables as tables
from kedge._built import PARAMETERS, QUESTIONS, Options
from kedge._errors import KedgeError
from kedge._process import Message, ModelFile, call
from kedge._report import Report

Self = TypeVar("Self", bound="Kedge")
Topic = int | str


class Kedge(Options, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Finds the topics in documents, and tags documents with them.

    Every method's `X` is texts, a pandas or Polars column, a table whose column `text` names, a path, or a matrix of
    counts. Its `options` are Kedge's own in snake case, `vectors` for a model of your own vectors, and `vocabulary` for
    the words of a matrix. A topic is given by its id or its name.

    Attributes
    ----------
    topics_ : DataFrame
        By id, each topic's name, documents, prevalence, words and examples.
    components_ : array, topics by words
        Each row sums to 1. For a matrix, the columns are the matrix's own.
    vocabulary_ : array
        The words of those columns.
    result_ : dict
        All that the last fit, update or lesson found, as the command's JSON has it.
    """

    __module__ = "kedge"
    __doc__ = f"{__doc__}\n    Parameters\n    ----------\n" + "".join(
        f"    {line}\n" for line in PARAMETERS.splitlines()
    )

    _file: ModelFile
    # The column that was fitted, or the words of the matrix that was.
    _text: Any = None
    _columns: list[str] | None = None

    # Learning

    def fit(
        self: Self, X: Any, y: Any = None, *, text: Any = None, labels: Any = None, vectors: Any = None, **options: Any
    ) -> Self:
        """Finds the topics. `labels` is a column's name, or a topic's name or None for each text. `y` is ignored."""
        self._fit(X, None, text=text, labels=labels, vectors=vectors, **options)
        return self

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> NDArray[np.float64]:
        """`fit` and `transform`, in one reading."""
        return tables.shares_of(self._fit(X, ["shares"], **options))

    def fit_predict(self, X: Any, y: Any = None, **options: Any) -> NDArray[np.object_]:
        """`fit` and `predict`, in one reading."""
        return tables.names_of(self._fit(X, [], **options))

    def update(self: Self, X: Any, *, text: Any = None, **options: Any) -> Self:
        """Learns new documents. Topics keep their ids and names, and a new subject gets a new topic."""
        return self._keep(self._run("update", X, {"text": text, **self._lasting(), **options})[0])

    def partial_fit(self: Self, X: Any, y: Any = None, **options: Any) -> Self:
        """`fit` the first time, and then `update`."""
        return self.update(X, **options) if self.__sklearn_is_fitted__() else self.fit(X, **options)

    def teach(self: Self, X: Any, labels: Any = None, *, text: Any = None, **options: Any) -> Self:
        """Corrects the topics by `labels`, which may be a review that has been filled in, or adds some by `seeds`."""
        options = {"text": text, "labels": labels, **self._lasting(), **options}
        return self._keep(self._run("teach", X, options, has_all_columns=True)[0])

    def split(self: Self, topic: Topic, X: Any, pieces: int = 2, **options: Any) -> Self:
        """Divides a topic by its rows among `X`. The new pieces go at the end."""
        names = self._names()
        asked = f"{names.index(topic) if topic in names else topic}={pieces}"
        return self._keep(self._run("teach", X, {"split": [asked], **self._lasting(), **options})[0])

    def rename(self: Self, names: Mapping[Topic, str]) -> Self:
        """Gives topics your own names, as in `{0: "Billing"}`."""
        return self._edit(rename=list(names.items()))

    def merge(self: Self, *topics: Topic | Collection[Topic]) -> Self:
        """Makes one topic of several, with the lowest of their ids and that one's name. Later ids close up."""
        return self._edit(merge=flattened(topics))

    def remove(self: Self, *topics: Topic | Collection[Topic]) -> Self:
        """Their documents get their next topic, or none. Later ids close up."""
        return self._edit(remove=flattened(topics))

    # Tagging

    def predict(self, X: Any, **options: Any) -> NDArray[np.object_]:
        """Each document's topic by name, or None where no topic fits."""
        return tables.names_of(self._run("infer", X, options, wanted=[])[0])

    def transform(self, X: Any, **options: Any) -> NDArray[np.float64]:
        """Documents by topics. A row sums to 1, or is zeros for a document with no known word."""
        return tables.shares_of(self._run("infer", X, options, wanted=["shares"])[0])

    def tag(self, X: Any, text: Any = None, **options: Any) -> Any:
        """A copy of the table, with the columns `topic`, `confidence`, `fit`, `tags` and `evidence`."""
        answer, read = self._run("infer", X, {"text": text, **options}, wanted=["tags"])
        return tables.with_tags(X, read, answer)

    def review(self, X: Any, text: Any = None, **options: Any) -> Any:
        """About 200 tagged rows to check. Fill in their `correct_topic`, and give them to `count` and `teach`."""
        answer, read = self._run("infer", X, {"text": text, **options}, wanted=["tags"], picks=True)
        tagged, rows = tables.with_tags(X, read, answer), [row for row, _ in answer["picked"]]
        picked = np.array([kind for _, kind in answer["picked"]], object)
        added = {"picked": picked, "correct_topic": np.full(len(rows), "", object)}
        return tables.with_columns(tagged.iloc[rows] if isinstance(tagged, pd.DataFrame) else tagged[rows], added)

    # Asking

    def count(self, X: Any, labels: Any = None, *, text: Any = None, **options: Any) -> pd.DataFrame:
        """Each topic's `documents`. With a review or `labels` of random rows, also the true number's `estimate`."""
        options = {"text": text, "labels": labels, **options}
        return tables.estimates_table(self._run("infer", X, options, has_all_columns=labels is not None)[0]["result"])

    def groups(self, X: Any, by: Any, *, text: Any = None, **options: Any) -> pd.DataFrame:
        """Each topic's `documents` and mean `share` for each value of a column, each period of dates or each pair."""
        return tables.groups_table(self.ask(X, text=text, by=crossed(by), **options))

    def spikes(self, X: Any, by: Any, *, text: Any = None, **options: Any) -> pd.DataFrame:
        """The periods of a column of dates in which a topic stood far above its usual level."""
        return tables.spikes_table(self.ask(X, text=text, by=crossed(by), **options))

    def ask(self, X: Any, *, text: Any = None, **options: Any) -> Message:
        """All the answers to `by` as the command's JSON has them, with trends, steps, means and effects."""
        answer, _ = self._run("infer", X, {"text": text, **options})
        return {name: part for name, part in answer["result"].items() if name != "documents"}

    def report(self, X: Any = None, text: Any = None, **options: Any) -> Report:
        """A page for exploring the topics. It holds all of `X`, or else only each topic's examples."""
        if X is None:
            answer = call("report", self._model(), topics=self._topics)
        else:
            answer, _ = self._run("report", X, {"text": text, **options}, has_all_columns=True)
        return Report(answer["html"].decode())

    # Files

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes the file that the command reads too. A model that was there becomes PATH.bak.

        Without `force`, it replaces only a model, and a fresh fit replaces none that has your names, merges or labels.
        """
        call("save", self._model(), path=inputs.absolute(path), force=force)

    @classmethod
    def load(cls: type[Self], path: str | os.PathLike[str], **params: Any) -> Self:
        """Opens a model's file. Of the `params`, `encoder` and `threads` bear on tagging."""
        file = ModelFile(Path(path).expanduser().read_bytes(), os.fspath(path))
        return cls(**params)._keep({**call("describe", file), "model": file.content})

    # For scikit-learn and notebooks

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The topics' names, which are the columns of `transform`."""
        return np.array(self._names(), object)

    @property
    def components_(self) -> NDArray[np.float64]:
        return self._matrix()[0]

    @property
    def vocabulary_(self) -> NDArray[np.object_]:
        return self._matrix()[1]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_file")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.string = tags.input_tags.positive_only = True
        return tags

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if not self.__sklearn_is_fitted__():
            return super()._repr_mimebundle_(**options)
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def _repr_html_(self) -> str | None:
        return self.report()._repr_html_() if self.__sklearn_is_fitted__() else None

    # The way to the process

    def _model(self) -> ModelFile:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("This Kedge is not fitted yet; call fit, or open a model with Kedge.load")
        return self._file

    def _names(self) -> list[str]:
        self._model()
        return [topic["name"] for topic in self._topics]

    def _lasting(self) -> dict[str, Any]:
        """The options that the model's file has not settled."""
        return {"words": self.words, "backend": self.backend}

    def _fit(self, X: Any, wanted: list[str] | None, **options: Any) -> Message:
        # A fit that fails, or is stopped, leaves the model as it was.
        fresh = Kedge(threads=self.threads)
        given = {name: value for name, value in options.items() if value is not None}
        params = {name: getattr(self, name) for name in Options.__dataclass_fields__ if name != "threads"}
        answer, read = fresh._run("fit", X, {**params, **given}, wanted=wanted)
        fresh._keep(answer)._text = read.column
        for name in ("n_features_in_", "feature_names_in_", "_columns"):
            self.__dict__.pop(name, None)
        self.__dict__.update({name: value for name, value in vars(fresh).items() if name not in fresh.get_params()})
        return answer

    def _run(
        self, job: str, X: Any, options: Mapping[str, Any], has_all_columns: bool = False, **more: Any
    ) -> tuple[Message, inputs.Input]:
        model = None if job == "fit" else self._model()
        options = inputs.to_options({"encoder": self.encoder, **options})
        text, vectors = options.pop("text", None), options.pop("vectors", None)
        read = inputs.read(X, text, self._text)
        if "where" in options and more.get("wanted") is not None and not read.paths:
            raise KedgeError("invalid-option", "`where` would leave some rows with no answer; filter the table instead")
        named = {name: options[name] for name in [*QUESTIONS, "labels"] if name in options}
        values = {name: named.pop(name) for name, value in [*named.items()] if not is_name(value, name != "labels")}
        read.add_columns(None if has_all_columns else named.values())
        options.update({name: read.add_values(name, value, X) for name, value in values.items()})
        if vectors is not None:
            more.update(inputs.to_vectors(vectors))
        if read.matrix is not None:
            more.update(self._entries(read.matrix, options, is_first=model is None))
        if read.paths:
            options.update(inputs.to_options({"text_column": text}))
            if more.get("wanted") == ["tags"]:
                more["wanted"] = ["tags", "cells"]
        more.update(options=options, paths=read.paths, threads=self.threads)
        try:
            return call(job, model, read.batches(), **more), read
        except KedgeError as error:
            if error.code != "invalid-option" or read.frame is None or has_all_columns or values:
                raise
        # A column may be misspelt. With all of them at hand, the error can say which there are.
        read.add_columns()
        return call(job, model, read.batches(), **more), read

    def _entries(self, given: Any, options: dict[str, Any], is_first: bool) -> Message:
        """A matrix is checked as scikit-learn checks one, and its columns keep the words that they had in the fit."""
        has_words = "vocabulary" in options
        # With its own words, a matrix may have any columns.
        checker = Kedge() if has_words and not is_first else self
        least = {"ensure_min_samples": 2, "ensure_min_features": 2} if is_first else {}
        matrix = validate_data(checker, given, accept_sparse="coo", reset=is_first or checker is not self, **least)
        check_non_negative(matrix, "Kedge")
        words = options.get("vocabulary", getattr(checker, "feature_names_in_", self._columns))
        if isinstance(words, Mapping):
            words = sorted(words, key=words.__getitem__)
        if words is not None:
            options["vocabulary"] = list(words)
        elif not is_first and not all(word.isdigit() for word in self.vocabulary_):
            raise KedgeError("invalid-vocabulary", "The model knows words by name; give the matrix's as `vocabulary`")
        if is_first:
            self._columns = options.get("vocabulary") or [str(col) for col in range(matrix.shape[1])]
        return inputs.to_entries(matrix)

    def _edit(self: Self, **edit: Any) -> Self:
        return self._keep(call("edit", self._model(), topics=self._topics, **edit))

    def _keep(self: Self, answer: Message) -> Self:
        self._file = ModelFile(answer["model"])
        self._topics: list[Message] = answer["result"]["topics"]
        self._weights: list[tuple[NDArray[np.float64], NDArray[np.object_]]] = []
        self.result_: Message = answer["result"]
        self.topics_ = tables.topics_table(self._topics)
        return self

    def _matrix(self) -> tuple[NDArray[np.float64], NDArray[np.object_]]:
        file = self._model()
        if not self._weights:
            answer = call("matrix", file)
            weights = pd.DataFrame(answer["weights"].reshape(-1, len(self._topics)), answer["vocabulary"])
            if self._columns:
                weights = weights.reindex(self._columns, fill_value=0.0)
            self._weights.append((weights.to_numpy().T.copy(), weights.index.to_numpy(object)))
        return self._weights[0]


def is_name(value: Any, may_be_several: bool) -> bool:
    return isinstance(value, str | int) or (may_be_several and isinstance(value, list))


def crossed(by: Any) -> Any:
    if not isinstance(by, list | tuple):
        return by
    if not (len(by) in (1, 2) and all(isinstance(name, str) for name in by)):
        raise KedgeError(
            "invalid-option", "`by` is a list, wanted one or two columns' names in it; give values as an array"
        )
    return "+".join(by)


def flattened(topics: Collection[Topic | Collection[Topic]]) -> list[Topic]:
    return [
        one
        for given in topics
        for one in ([given] if isinstance(given, str) or not isinstance(given, Collection) else given)
    ]
