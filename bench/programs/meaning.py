"""The tools that find topics by sentence vectors.

Usage: python meaning.py JOB_JSON reads a CSV file and prints JSON. The tool "encode" saves its vectors. The others give
each row a topic, from the saved `vectors` or else by the `encoder`. "regression" learns from `labels`, and has tf-idf
in place of an encoder.
"""

import csv
import json
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

Job = dict[str, Any]
Vectors = NDArray[np.float32]


def encode(job: Job, texts: list[str]) -> Vectors:
    from sentence_transformers import SentenceTransformer

    return np.asarray(SentenceTransformer(job["encoder"]).encode(texts, normalize_embeddings=True))


def k_means(job: Job, points: Vectors) -> list[int]:
    from sklearn.cluster import KMeans

    return list(map(int, KMeans(job["topics"], n_init=3, random_state=job["seed"]).fit_predict(points)))


def bertopic(job: Job, texts: list[str], vectors: Vectors) -> dict[str, Any]:
    from bertopic import BERTopic
    from sklearn.feature_extraction.text import CountVectorizer

    # Its outliers count as a topic. Its own guide advises the stop list.
    model = BERTopic(
        language="multilingual",
        nr_topics=job["topics"] + 1,
        vectorizer_model=CountVectorizer(stop_words=job["stopwords"]),
    )
    tags, _ = model.fit_transform(texts, vectors)
    if -1 in tags:
        tags = model.reduce_outliers(texts, tags, strategy="embeddings", embeddings=vectors)
    words = [[word for word, _ in ranked if word] for topic, ranked in model.get_topics().items() if topic >= 0]
    np.save(job["reduced"], model.umap_model.embedding_)
    return {"tags": list(map(int, tags)), "words": words}


def regression(job: Job, texts: list[str]) -> list[str]:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    points = np.load(job["vectors"]) if "vectors" in job else TfidfVectorizer(ngram_range=(1, 2)).fit_transform(texts)
    rows, labels = zip(*job["labels"], strict=True)
    # The default penalty is far too strong for rows of length 1.
    return list(LogisticRegression(C=10, max_iter=500).fit(points[list(rows)], labels).predict(points))


def main(job: Job) -> dict[str, Any]:
    csv.field_size_limit(2**31 - 1)
    with open(job["csv"], newline="", encoding="utf-8") as table:
        texts = [row["text"] for row in csv.DictReader(table)]
    if job["tool"] == "regression":
        return {"tags": regression(job, texts)}
    vectors = np.load(job["vectors"]) if "vectors" in job else encode(job, texts)
    if job["tool"] == "encode":
        np.save(job["out"], vectors)
        return {}
    return bertopic(job, texts, vectors) if job["tool"] == "bertopic" else {"tags": k_means(job, vectors)}


if __name__ == "__main__":
    print(json.dumps(main(json.loads(sys.argv[1]))))
