"""Steering, correcting, keeping and showing a model."""

import html
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from conftest import SUBJECTS, agree, command, name_for, planted, sentences
from kedge import Kedge, KedgeError, partitions

SPORT = "goal striker referee stadium league keeper penalty coach"


@pytest.mark.parametrize("seeds", [{"Pets": ["cat", "dog"]}, [{"name": "Pets", "words": ("cat", "dog")}]])
def test_seeds_name_their_topic(seeds, frame):
    model = Kedge(topics=np.int64(3), seeds=seeds, stopwords={"the", "vet"}).fit(frame["body"])
    assert list(model.predict(frame["body"]) == "Pets") == list(frame.subject == "pets")
    assert "vet" not in model.vocabulary_


def test_labels_are_a_column_values_or_some_rows_by_their_index(frame):
    few = frame.subject[:30]
    given = frame.assign(Known_Kind=few)
    for X, labels in [(given, "known kind"), (frame.body, list(given.Known_Kind)), (frame.body, few[::-1])]:
        assert list(Kedge().fit(X, text="body" if X is given else None, labels=labels).predict(X)) == list(
            frame.subject
        )
    with pytest.raises(KedgeError, match="another index"):
        Kedge().fit(frame.body, labels=frame.subject.reset_index(drop=True))
    with pytest.raises(KedgeError, match="30 values, and there are 300 texts"):
        Kedge().fit(frame.body, labels=list(few))
    with pytest.raises(KedgeError, match='"subjct", but the columns beside the text are "subject"'):
        Kedge().fit(frame, text="body", labels="subjct")


def test_vectors_part_texts_that_words_cannot(tmp_path):
    texts = sentences(SUBJECTS["pets"], 300)
    kinds = np.arange(300) % 2
    vectors = (np.eye(16)[kinds] + np.random.default_rng(1).normal(0, 0.05, (300, 16))).astype(np.float32)
    model = Kedge(topics=2).fit(texts, vectors=vectors)
    assert agree(model.transform(texts, vectors=pd.Series(list(vectors))).argmax(axis=1), kinds)
    assert set(model.vocabulary_) >= set(SUBJECTS["pets"].split())
    np.testing.assert_allclose(model.components_.sum(axis=1), 1, atol=1e-5)

    np.save(tmp_path / "v.npy", vectors)
    (tmp_path / "texts.txt").write_text("\n".join(texts))
    wanted = command("mine", tmp_path / "texts.txt", "--topics", 2, "--vectors", tmp_path / "v.npy")
    assert Kedge(topics=2).fit("texts.txt", vectors="v.npy").result_["topics"] == wanted["topics"]
    review = model.review(texts, vectors=vectors).assign(correct_topic="ok")
    assert model.count(texts, review, vectors=vectors).documents.equals(model.count(texts, vectors=vectors).documents)
    with pytest.raises(KedgeError, match="has 299 rows; wanted one for each of the 300"):
        model.predict(texts, vectors=vectors[1:])


def test_meaning_tags_words_that_the_fit_never_saw_as_the_command_does(frame, tmp_path):
    model = Kedge(topics=3, meaning=True).fit(frame.body)
    texts = ["My hamster is ill", "Mortgage repayments", *frame.body[:3], "My hamster is ill"]
    assert list(model.topics_.name[model.transform(texts)[:2].argmax(axis=1)]) == [
        name_for(model, "cat"),
        name_for(model, "bank"),
    ]
    model.save("m.kedge")
    Path("new.txt").write_text("\n".join(texts))
    wanted = command("infer", "--model", tmp_path / "m.kedge", tmp_path / "new.txt")["documents"]
    # By now every vector is a remembered one.
    assert model.transform(texts).tolist() == [row["topics"] for row in wanted]


def test_rename_merge_and_remove(model, frame):
    pets, money, city = (name_for(model, word) for word in ("cat", "bank", "taxi"))
    examples = model.topics_.set_index("name").examples
    model.rename({pets: "0", money: "Money", city: "City"}).rename({"0": "Pets"})
    assert list(model.predict(frame.body)) == list(frame.subject.str.title())
    first, second, third = model.topics_.name
    both = Kedge.load(model.save("m.kedge") or "m.kedge").merge([np.int64(1), first.lower()])
    assert both.topics_[["name", "documents"]].values.tolist() == [[first, 200], [third, 100]]
    assert list(both.predict(frame.body)) == list(frame.subject.str.title().replace(second, first))
    assert model.remove("Money").topics_.set_index("name").examples.to_dict() == {
        "Pets": examples[pets],
        "City": examples[city],
    }
    with pytest.raises(KedgeError, match='`merge` holds "Pest", wanted .* "Pets"'):
        model.merge("Pest", "City")


def test_split(frame):
    model = Kedge(topics=2).fit(frame.body)
    largest = model.topics_.name[model.topics_.documents.idxmax()]
    assert agree(model.split(largest, frame.body).predict(frame.body), frame.subject)


def test_update_adds_a_new_subject_and_counts_no_row_twice(model, frame):
    names, batch = list(model.topics_.name), [*planted(30, seed=2).body, *sentences(SPORT, 100)]
    model.update(model.tag(frame))
    assert model.result_["changes"]["known"] == 300
    model.partial_fit(batch)
    assert list(model.topics_.name) == [*names, name_for(model, "goal")]
    assert model.topics_.documents.tolist() == [130, 130, 130, 100]
    assert model.topics_.is_new.tolist() == [False, False, False, True]


def test_a_review_measures_and_teaches(model, frame):
    review = model.review(frame)
    assert review.picked.value_counts().to_dict() == {"random": 100, "doubtful": 100}
    pd.testing.assert_frame_equal(review[frame.columns], frame.loc[review.index])
    is_cat = (review.subject == "pets") & review.body.str.contains("cat")
    review["correct_topic"] = np.where(is_cat, "Cats", "ok")
    with pytest.warns(UserWarning, match="Cats"):
        counts = model.count(frame, review)
    assert counts.attrs["accuracy"]["value"] == pytest.approx(1 - is_cat[review.picked == "random"].mean())
    assert counts.documents.sum() == 300
    pets = counts.set_index("name").loc[name_for(model, "cat")]
    assert pets.low <= (~frame.body[frame.subject == "pets"].str.contains("cat")).sum() <= pets.high < 100
    with pytest.raises(KedgeError, match="give the whole review"):
        model.count(frame, review.correct_topic)

    model.teach(frame, review)
    assert list(model.predict(review.body) == "Cats") == list(is_cat)
    assert model.topics_.documents.sum() == 300
    assert model.teach(review[:20]).topics_.documents.isna().all()
    assert len(model.review(pl.DataFrame({"body": list(frame.body)}))) == 100


def dated():
    """Twelve weeks of thirty rows on each subject, and in one shop's seventh week two hundred more about money."""
    frame = planted(360).assign(shop=["North", "South"] * 540)
    frame["when"] = pd.Timestamp("2025-01-06 23:30", tz="America/New_York") + pd.to_timedelta(np.arange(1080) % 84, "D")
    burst = pd.DataFrame({"body": sentences(SUBJECTS["money"], 200, seed=2), "subject": "money", "shop": "North"})
    return pd.concat([frame, burst.assign(when=frame.when.iloc[42:49].tolist() * 28 + frame.when.iloc[42:46].tolist())])


@pytest.mark.parametrize("kind", [pd.DataFrame, lambda frame: pl.DataFrame(frame.to_dict("list"))])
def test_groups_count_as_pandas_does(model, kind):
    frame = dated()
    tagged = model.tag(frame)
    for by in (["shop"], ["shop", "subject"]):
        groups = model.groups(kind(frame), by).set_index([*by, "topic"])
        assert groups.documents[groups.documents > 0].to_dict() == tagged.groupby([*by, "topic"]).size().to_dict()
        assert ((groups.low <= groups.share) & (groups.share <= groups.high)).all()
    # A time late at night is on another day in UTC.
    weeks = model.groups(kind(frame), "when", where="shop=North").groupby("start").total.first()
    mondays = frame.when[frame.shop == "North"].dt.tz_localize(None).dt.to_period("W").dt.start_time
    assert weeks.to_dict() == mondays.value_counts().to_dict()


def test_spikes(model):
    frame = dated()
    (spike,) = model.spikes(frame, "when").to_dict("records")
    assert (spike["topic"], spike["from"], spike["to"]) == (name_for(model, "bank"), "2025-W08", "2025-W08")
    assert spike["documents"] > 200 > spike["expected"]
    for by in (["when", "shop"], ["shop", "when"]):
        assert model.spikes(frame, by)[["within", "from"]].values.tolist() == [["North", "2025-W08"]]
    for X, by in [(frame.set_index("when"), "when"), (list(frame.body), frame.when)]:
        assert model.spikes(X, by).to_dict("records") == [spike]
    assert model.spikes(frame[:1080], "when").empty
    with pytest.raises(KedgeError, match="holds no dates"):
        model.spikes(frame, "shop")
    with pytest.raises(KedgeError, match="filter the table"):
        model.tag(frame, where="shop=North")


def test_save_loses_no_work(model, fitted):
    Path("data.csv").write_text("mine")
    with pytest.raises(KedgeError, match="not a model from Kedge.*force=True"):
        model.save("data.csv")
    model.rename({0: "Mine"}).save("m.kedge")
    with pytest.raises(KedgeError, match="your names"):
        fitted.save("m.kedge")
    model.rename({0: "Ours"}).save("m.kedge")
    assert [Kedge.load(name).topics_.name[0] for name in ("m.kedge", "m.kedge.bak")] == ["Ours", "Mine"]
    fitted.save("m.kedge", force=True)
    assert Path("data.csv").read_text() == "mine"
    with pytest.raises(KedgeError, match="^data.csv starts with") as caught:
        Kedge.load("data.csv")
    assert caught.value.code == "invalid-model"


def test_a_model_shows_its_report_with_no_rows_and_names_stay_text(model, frame):
    name = '"></iframe><script>alert(1)</script>'
    model.teach(frame.assign(secret="hunter2"), seeds={"Cats": ["cat"]})
    shown = model.rename({0: name})._repr_mimebundle_()["text/html"]
    assert shown.count("<") == 2
    page = html.unescape(re.search('srcdoc="([^"]*)"', shown)[1])
    assert json.loads(re.search('id="report">(.*?)</script>', page)[1])["result"]["topics"][0]["name"] == name
    assert sum(text in page for text in frame.body) <= 20
    assert "hunter2" not in page
    model.report(frame).save("report.html")
    assert all(text in Path("report.html").read_text() for text in frame.body)


def test_passes_give_one_model_for_any_partitions(model):
    texts = [*planted(50, seed=3).body, None, *["cat zebra dog"] * 6]
    whole = partitions.count(model, iter(texts), new_words=1)
    parts = [partitions.count(model, part, new_words=1) for part in (texts[70:], [], texts[:70])]
    added = partitions.add(partitions.add(*parts[:2]), parts[2])
    for name, sums in {"whole": whole, "added": added}.items():
        partitions.merge(model, sums).save(name)
    assert Path("whole").read_bytes() == Path("added").read_bytes()
    with pytest.raises(RuntimeError, match="make a list"):
        partitions.count(model, (model.predict([text])[0] for text in texts))
    assert "zebra" in Kedge.load("whole").vocabulary_
    assert (
        partitions.from_flags(["--min-df", "2", "--no-stem"]).get_params() == Kedge(min_df=2, stem=False).get_params()
    )
    with pytest.raises(KedgeError, match='Found "--json"'):
        partitions.from_flags(["--json"])
