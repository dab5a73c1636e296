"""Every kind of input, and what comes back for it."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from conftest import SUBJECTS, agree, command, name_for, planted
from kedge import Kedge, KedgeError, KedgeWarning

ADDED = ["topic", "confidence", "fit", "tags", "evidence"]


def test_the_planted_topics_are_found(model, frame):
    assert agree(model.predict(frame["body"]), frame["subject"])
    assert model.topics_.documents.tolist() == [100, 100, 100]
    assert {frozenset(words[:8]) for words in model.topics_.words} == {frozenset(w.split()) for w in SUBJECTS.values()}
    shares = model.transform(frame["body"])
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    assert list(model.get_feature_names_out()[shares.argmax(axis=1)]) == list(model.predict(frame["body"]))


def test_results_and_models_are_the_commands(frame, tmp_path):
    frame.loc[frame.index[:40], "body"] += " " + frame["body"][40:80].to_numpy()
    frame[["body"]].to_csv(table := tmp_path / "rows.csv", index=False)
    saved = tmp_path / "command.kedge"
    wanted = command("mine", table, "--topics", 3, "--min-df", 2, "--include", "documents", "--save", saved)
    for given in (frame["body"], table):
        model = Kedge(topics=3, min_df=2).fit(given)
        assert model.result_["topics"] == wanted["topics"]
        model.save("python.kedge")
        assert Path("python.kedge").read_bytes() == saved.read_bytes()
    assert command("infer", "--model", tmp_path / "python.kedge", table)["documents"] == wanted["documents"]

    assert model.predict(frame["body"][::-1]).tolist() == [row["name"] for row in wanted["documents"]][::-1]
    opened, rows = Kedge.load(saved), pd.DataFrame(wanted["documents"], frame.index)
    # The process keeps the tags of its last fit. After another fit, it has to read the texts again.
    for topics in (3, 2):
        Kedge(topics, min_df=2).fit(frame["body"])
        tagged, figures = opened.tag(frame, text="body"), ["topic", "confidence", "fit"]
        assert opened.transform(frame["body"]).tolist() == rows.topics.tolist()
        pd.testing.assert_frame_equal(tagged[figures], rows.assign(topic=rows.name)[figures], check_exact=True)
        assert tagged.tags.tolist() == [[tag["name"] for tag in tags] for tags in rows.tags]
        assert tagged.evidence.tolist() == [[tag["evidence"] for tag in tags] for tags in rows.tags]
        assert tagged.tags.str.len().max() == 2
    pd.testing.assert_frame_equal(opened.topics_.drop(columns="examples"), model.topics_.drop(columns="examples"))


@pytest.mark.parametrize(
    "kind",
    [
        list,
        tuple,
        iter,
        np.array,
        pl.Series,
        lambda texts: np.array(texts, object).reshape(-1, 1),
        lambda texts: pd.Series(texts, dtype="string"),
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: pd.DataFrame({"n": range(len(texts)), 7: texts}),
        lambda texts: pl.DataFrame({"other": "x", "text": texts}),
        lambda texts: [text[4:-1].split() for text in texts],
        lambda texts: pl.Series([text[4:-1].split() for text in texts]),
    ],
)
def test_texts_come_in_any_container(kind, frame):
    texts = frame["body"].tolist()
    model = Kedge(topics=3).fit(kind(texts))
    assert agree(model.predict(kind(texts)), frame["subject"])
    assert agree(model.tag(kind(texts))["topic"], frame["subject"])


def test_an_index_and_missing_values_survive(model):
    texts = ["cat dog vet", None, np.nan, pd.NA, "", "\ud800 bank loan \0 tax", 42]
    frame = pd.DataFrame({"body": pd.Series(texts, dtype=object), "n": pd.array([2**60 + 1, None] * 3 + [0], "Int64")})
    frame.index = pd.MultiIndex.from_arrays([list("aabbccd"), [1] * 7])
    before, tagged = frame.copy(), model.tag(frame, text="body")
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(tagged.drop(columns=ADDED), before)
    wanted = [name_for(model, "cat"), None, None, None, None, name_for(model, "bank"), None]
    assert model.predict(frame["body"]).tolist() == wanted
    assert tagged.topic.isna().tolist() == tagged.confidence.isna().tolist() == [name is None for name in wanted]
    assert tagged.tags.tolist() == [[name] if name else [] for name in wanted]
    assert model.transform(frame["body"]).sum(axis=1).round(9).tolist() == [1, 0, 0, 0, 0, 1, 0]
    assert model.predict(pd.DataFrame({"body": [np.nan]})).tolist() == [None]
    assert model.tag(frame["body"]).index.equals(frame.index)


def test_polars_gets_polars_with_nulls(model):
    tagged = model.tag(pl.DataFrame({"body": ["cat dog vet", None]}))
    assert tagged.columns == ["body", *ADDED]
    assert tagged.row(1) == (None, None, None, 0, [], [])
    assert tagged["tags"][0].to_list() == [tagged["topic"][0]] == [name_for(model, "cat")]


def test_no_rows_give_no_rows(model, frame):
    assert (model.predict([]).shape, model.transform([]).shape) == ((0,), (0, 3))
    assert list(model.tag(frame[:0]).columns) == ["body", "subject", *ADDED]


def test_rows_keep_their_order_over_many_batches(model):
    frame = planted(8000, seed=2)
    assert agree(model.tag(frame)["topic"], frame["subject"])


def test_the_users_own_column_stays_and_earlier_tags_go(model, frame):
    with pytest.warns(KedgeWarning, match="has topic already, so Kedge adds kedge_topic"):
        once = model.tag(frame.assign(topic="mine"))
    twice = model.rename({name_for(model, "cat"): "Pets"}).tag(once)
    assert list(twice.columns) == list(once.columns)
    assert set(twice.topic) == {"mine"}
    assert set(twice.kedge_topic[frame.subject == "pets"]) == {"Pets"}


def test_files_are_tagged_with_their_columns(model, frame):
    frame.rename_axis("id").to_csv("a;b.csv", sep=";")
    tagged = model.tag("a;b.csv", text="body", delimiter=";")
    assert tagged.index.tolist() == frame.index.tolist()
    assert tagged[["text", "subject"]].values.tolist() == frame.values.tolist()
    assert agree(tagged.topic, frame.subject)
    frame[:5].to_csv("few.csv", index=False)
    assert len(model.predict([Path("few.csv"), Path("a;b.csv")], text="body")) == 305


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        (pd.DataFrame({"a": ["x y"], "b": ["y z"]}), {}, r"no `text`, wanted .* \['a', 'b'\]"),
        (pd.DataFrame({"a": ["x y"]}), {"text": "b"}, "`text` is 'b'"),
        (["x y"], {"text": "b"}, "`text` names a column"),
        (["x y", b"y z"], {}, "at position 1, wanted a text"),
        ([[(0, 1), (3, 2)]], {}, "at position 0"),
        ({"a": "x y"}, {}, "Found dict"),
        (np.array([["x", "y"]]), {}, "wanted one column"),
        (np.ones((2, 24)), {}, "give the matrix's as `vocabulary`"),
    ],
)
def test_what_could_be_misread_is_refused(model, given, options, message):
    with pytest.raises(KedgeError, match=message):
        model.predict(given, **options)


@pytest.mark.parametrize("text", ["cat dog", "", "cat dog " * 1000, "cat\0dog"], ids=len)
def test_a_str_is_never_taken_for_a_text(model, text):
    with pytest.raises(FileNotFoundError, match="put a single text in a list"):
        model.predict(text)
