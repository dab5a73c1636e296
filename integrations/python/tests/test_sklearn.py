import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import estimator_checks_generator

from conftest import agree
from kedge import Kedge, KedgeError, KedgeWarning


class ByNumber(Kedge):
    """For the checks that subtract one prediction from another, which cannot be done with names."""

    def predict(self, X):
        return pd.Index(self.topics_.name).get_indexer(super().predict(X))


SUBTRACTING = ["estimators_pickle", "methods_sample_order_invariance", "methods_subset_invariance", "fit_idempotent"]
# Kedge does not claim the array API.
CHECKS = [check for _, check in estimator_checks_generator(Kedge()) if "array_api" not in check.func.__name__]


@pytest.mark.filterwarnings("ignore::kedge.KedgeWarning")
@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.func.__name__)
def test_estimator_checks(check):
    check(ByNumber() if check.func.__name__.removeprefix("check_") in SUBTRACTING else Kedge())


def test_a_clone_has_the_options_and_a_pickle_the_topics(model, frame):
    assert repr(clone(model).set_params(min_df=2)) == "Kedge(min_df=2, topics=3)"
    with pytest.raises(NotFittedError):
        clone(model).predict(frame.body)
    again = pickle.loads(pickle.dumps(model))
    assert np.array_equal(again.transform(frame.body), model.transform(frame.body))
    assert "Keep words that are in at least this many documents." in Kedge.__doc__


def test_it_stands_where_lda_stood(frame):
    pipeline = make_pipeline(CountVectorizer(), Kedge(topics=3))
    assert agree(pipeline.fit_predict(frame.body), frame.subject)
    words, model = pipeline[0].get_feature_names_out(), pipeline[1]
    assert model.components_.shape == (3, len(words))
    leading = [set(words[row.argsort()[-9:]]) for row in model.components_]
    assert sum({"cat", "dog", "vet"} <= found for found in leading) == 1
    assert np.array_equal(pipeline.transform(frame.body), pipeline.fit_transform(frame.body))


def test_it_stands_where_nmf_stood_and_says_that_counts_are_better(frame):
    with pytest.warns(KedgeWarning, match="rounded up; a CountVectorizer"):
        shares = make_pipeline(TfidfVectorizer(), Kedge(topics=3)).fit_transform(frame.body)
    assert agree(shares.argmax(axis=1), frame.subject)


def test_a_matrix_with_its_words_gives_a_model_for_any_columns_and_for_text(frame):
    counter = CountVectorizer(stop_words="english")
    counts = counter.fit_transform(frame.body)
    model = Kedge(topics=3).fit(counts, vocabulary=counter.vocabulary_)
    words, wanted = counter.get_feature_names_out(), list(model.predict(counts))
    assert list(model.vocabulary_) == list(words)
    assert agree(wanted, frame.subject)
    assert list(model.predict(counts[:, :0:-1], vocabulary=words[:0:-1])) == wanted
    assert list(model.predict(frame.body)) == wanted
    table = pd.DataFrame(counts.toarray(), columns=words)
    assert list(Kedge(topics=3).fit_predict(table)) == wanted
    assert not hasattr(model.fit(frame.body), "n_features_in_")


def test_pandas_output_has_the_index_and_the_names(model, frame):
    shares = model.set_output(transform="pandas").transform(frame.body)
    assert shares.index.equals(frame.index)
    assert list(shares.idxmax(axis=1)) == list(model.predict(frame.body))
    assert model.fit_transform(frame.body).equals(shares)


def test_a_search_in_other_processes_picks_enough_topics(frame):
    pipeline = make_pipeline(make_column_transformer((Kedge(), "body")), LogisticRegression())
    search = GridSearchCV(pipeline, {"columntransformer__kedge__topics": [1, 3]}, cv=2, n_jobs=2, error_score="raise")
    search.fit(frame, frame.subject)
    assert (list(search.best_params_.values()), search.best_score_) == ([3], 1)


def test_a_fit_that_fails_leaves_the_model(model, frame):
    wanted = list(model.predict(frame.body))
    with pytest.raises(KedgeError):
        model.fit(np.zeros((5, 4)))
    assert list(model.predict(frame.body)) == wanted
