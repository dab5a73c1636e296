"""The other topic tools.

Usage: python peers.py JOB_JSON fits one, writes its topics as doubles, and prints its time and peak memory as JSON.
The tool "count" only counts the words of a CSV file. The tools whose names begin with "tag-" start from the text of a
CSV file, and write each row's main topic.
With no argument, it prints the versions of those that are installed.
"""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from baseline import peak_bytes, read_counts

Job = dict[str, Any]

# A conda environment keeps MALLET and its Java beside Python.
os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


def run_mallet(folder: str, texts: Iterable[str], job: Job, reading: list[str], output: list[str]) -> tuple[float, int]:
    """Imports and trains in `folder`. Returns the seconds of sampling and the peak memory."""
    with open(Path(folder, "text"), "w", encoding="utf-8") as lines:
        for document, text in enumerate(texts):
            print(document, "-", " ".join(text.split()), file=lines)
    load = "import-file --input text --output corpus --keep-sequence"
    subprocess.run(["mallet", *load.split(), *reading], cwd=folder, check=True, capture_output=True)
    train = (
        f"train-topics --input corpus --num-topics {job['topics']} --optimize-interval 10 "
        f"--num-iterations {job.get('iterations', 1000)} "
        f"--num-threads {job['threads']} --random-seed {job['seed']}"
    )
    # Its log marks where sampling starts and ends, apart from Java's start-up.
    process = subprocess.Popen(
        ["mallet", *train.split(), *output], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    marks = [time.perf_counter() for line in process.stdout if line.startswith(("total tokens", "Total time"))]
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"MALLET ended with status {status}")
    return marks[-1] - marks[0], usage.ru_maxrss * (1024 if sys.platform == "linux" else 1)


def spell_documents(counts: csr_array) -> Iterator[list[str]]:
    for document in range(counts.shape[0]):
        span = slice(*counts.indptr[document : document + 2])
        yield list(map(str, np.repeat(counts.indices[span], counts.data[span].astype(int))))


def fit_mallet(counts: csr_array, job: Job) -> tuple[np.ndarray, float, int]:
    texts = map(" ".join, spell_documents(counts))
    with tempfile.TemporaryDirectory() as folder:
        seconds, peak = run_mallet(
            folder, texts, job, ["--token-regex", "[0-9]+"], ["--topic-word-weights-file", "weights"]
        )
        topic, word, weight = np.loadtxt(Path(folder, "weights"), unpack=True)
    topic_word = np.zeros((job["topics"], counts.shape[1]))
    topic_word[topic.astype(int), word.astype(int)] = weight
    return topic_word, seconds, peak


def run_tomotopy(documents: Iterable[list[str]], job: Job) -> tuple[Any, list[int]]:
    """As many iterations as MALLET, on every core. Returns the model and the documents' lengths."""
    import tomotopy

    model = tomotopy.LDAModel(k=job["topics"], seed=job["seed"])
    lengths = []
    for words in documents:
        lengths.append(len(words))
        if words:
            model.add_doc(words)
    model.train(1000)
    return model, lengths


def fit_tomotopy(counts: csr_array, job: Job) -> tuple[np.ndarray, float, int]:
    documents = list(spell_documents(counts))
    start = time.perf_counter()
    model, _ = run_tomotopy(documents, job)
    seconds = time.perf_counter() - start
    topic_word = np.zeros((model.k, counts.shape[1]))
    topic_word[:, list(map(int, model.used_vocabs))] = [model.get_topic_word_dist(topic) for topic in range(model.k)]
    return topic_word, seconds, peak_bytes()


def fit_gensim(counts, job):
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    corpus = list(Sparse2Corpus(counts, documents_columns=False))
    words = {word: str(word) for word in range(counts.shape[1])}
    start = time.perf_counter()
    model = LdaModel(corpus, job["topics"], words, passes=10, alpha="auto", eval_every=None, random_state=job["seed"])
    return model.get_topics(), time.perf_counter() - start, peak_bytes()


def fit_nmf(counts, job):
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfTransformer

    start = time.perf_counter()
    model = NMF(job["topics"], init="nndsvda", random_state=job["seed"]).fit(TfidfTransformer().fit_transform(counts))
    return model.components_, time.perf_counter() - start, peak_bytes()


def count_words(job):
    from sklearn.feature_extraction.text import CountVectorizer

    start = time.perf_counter()
    with open(job["csv"], newline="", encoding="utf-8") as table:
        counts = CountVectorizer(stop_words="english").fit_transform(row["text"] for row in csv.DictReader(table))
    seconds = time.perf_counter() - start
    return {"timingsMs": {"read": 1000 * seconds}, "peakBytes": peak_bytes(), "nonZeros": counts.nnz}


def as_bigrams(run: re.Match[str]) -> str:
    pairs = (run[0][start : start + 2] for start in range(max(len(run[0]) - 1, 1)))
    return f" {' '.join(pairs)} "


def read_texts(job: Job) -> Iterator[str]:
    with open(job["csv"], newline="", encoding="utf-8") as table:
        for row in csv.DictReader(table):
            # Neither tool splits Chinese, so each would take a whole clause for a word.
            yield re.sub(r"[\u4e00-\u9fff]+", as_bigrams, row["text"]) if job["language"] == "zh" else row["text"]


def write_main_topics(job: Job, shares: np.ndarray) -> None:
    """As in Kedge's table, a document without a topic gets an empty cell."""
    with open(job["out"], "w", newline="") as table:
        rows = ((document, row.argmax() if row.any() else "") for document, row in enumerate(shares, 1))
        csv.writer(table).writerows([("id", "main_topic"), *rows])


def tag_mallet(job: Job) -> dict[str, Any]:
    start = time.perf_counter()
    # Its English list is built in, and the others are files.
    stop_list = Path(shutil.which("mallet")).resolve().parents[1] / "stoplists" / f"{job['language']}.txt"
    reading = ["--token-regex", r"[\p{L}\p{M}]+", "--remove-stopwords"]
    if job["language"] != "en" and stop_list.exists():
        reading += ["--stoplist-file", str(stop_list)]
    with tempfile.TemporaryDirectory() as folder:
        run_mallet(folder, read_texts(job), job, reading, ["--output-doc-topics", "shares"])
        write_main_topics(job, np.loadtxt(Path(folder, "shares"), ndmin=2)[:, 2:])
    # Python's start-up is no part of MALLET's time.
    return {"processMs": 1000 * (time.perf_counter() - start)}


def tag_tomotopy(job: Job) -> dict[str, Any]:
    from sklearn.feature_extraction.text import CountVectorizer

    split = CountVectorizer(stop_words="english" if job["language"] == "en" else None).build_analyzer()
    start = time.perf_counter()
    model, lengths = run_tomotopy(map(split, read_texts(job)), job)
    shares = np.zeros((len(lengths), model.k))
    shares[np.flatnonzero(lengths)] = [document.get_topic_dist() for document in model.docs]
    write_main_topics(job, shares)
    # It needs no scikit-learn, whose import would count against it.
    return {"processMs": 1000 * (time.perf_counter() - start)}


def tag_nmf(job: Job) -> dict[str, Any]:
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfVectorizer

    weights = TfidfVectorizer(stop_words="english" if job["language"] == "en" else None).fit_transform(read_texts(job))
    write_main_topics(job, NMF(job["topics"], init="nndsvda", random_state=job["seed"]).fit_transform(weights))
    return {}


def versions():
    found = {"MALLET": ""} if shutil.which("mallet") else {}
    for record in Path(sys.prefix).glob("conda-meta/mallet-*.json"):
        found["MALLET"] = json.loads(record.read_text())["version"]
    for name in ["tomotopy", "gensim", "scikit-learn", "NumPy", "SciPy"]:
        for package in metadata.distributions(name=name):
            found[name] = package.version
    return found


def main(job):
    from_text = {"count": count_words, "tag-mallet": tag_mallet, "tag-tomotopy": tag_tomotopy, "tag-nmf": tag_nmf}
    if job["tool"] in from_text:
        return from_text[job["tool"]](job)
    fit = {"mallet": fit_mallet, "tomotopy": fit_tomotopy, "gensim": fit_gensim, "nmf": fit_nmf}[job["tool"]]
    topic_word, seconds, peak = fit(read_counts(job["docword"]), job)
    topic_word.astype(np.float64).tofile(job["out"])
    return {"timingsMs": {"fit": 1000 * seconds}, "peakBytes": peak}


if __name__ == "__main__":
    print(json.dumps(main(json.loads(sys.argv[1])) if len(sys.argv) > 1 else versions()))
