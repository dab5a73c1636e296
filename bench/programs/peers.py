"""The other topic tools.

Usage: python peers.py JOB_JSON fits one, writes its topics as doubles, and prints its time and peak memory as JSON.
The tool "count" only counts the words of a CSV file.
With no argument, it prints the versions of those that are installed.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from importlib import metadata
from pathlib import Path

import numpy as np

from baseline import peak_bytes, read_counts

# A conda environment keeps MALLET and its Java beside Python.
os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


def fit_mallet(counts, job):
    with tempfile.TemporaryDirectory() as folder:
        with open(Path(folder, "text"), "w") as text:
            for document in range(counts.shape[0]):
                span = slice(*counts.indptr[document : document + 2])
                print(document, "-", *np.repeat(counts.indices[span], counts.data[span].astype(int)), file=text)
        load = "import-file --input text --output corpus --keep-sequence --token-regex [0-9]+"
        subprocess.run(["mallet", *load.split()], cwd=folder, check=True, capture_output=True)
        train = (
            f"train-topics --input corpus --num-topics {job['topics']} --optimize-interval 10 "
            f"--num-iterations {job.get('iterations', 1000)} "
            f"--num-threads {job['threads']} --random-seed {job['seed']} --topic-word-weights-file weights"
        )
        # Its log marks where sampling starts and ends, apart from Java's start-up.
        process = subprocess.Popen(
            ["mallet", *train.split()], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        marks = [time.perf_counter() for line in process.stdout if line.startswith(("total tokens", "Total time"))]
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"MALLET ended with status {status}")
        topic, word, weight = np.loadtxt(Path(folder, "weights"), unpack=True)
    topic_word = np.zeros((job["topics"], counts.shape[1]))
    topic_word[topic.astype(int), word.astype(int)] = weight
    return topic_word, marks[-1] - marks[0], usage.ru_maxrss * (1024 if sys.platform == "linux" else 1)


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


def versions():
    found = {"MALLET": ""} if shutil.which("mallet") else {}
    for record in Path(sys.prefix).glob("conda-meta/mallet-*.json"):
        found["MALLET"] = json.loads(record.read_text())["version"]
    for name in ["gensim", "scikit-learn", "NumPy", "SciPy"]:
        for package in metadata.distributions(name=name):
            found[name] = package.version
    return found


def main(job):
    if job["tool"] == "count":
        return count_words(job)
    fit = {"mallet": fit_mallet, "gensim": fit_gensim, "nmf": fit_nmf}[job["tool"]]
    topic_word, seconds, peak = fit(read_counts(job["docword"]), job)
    topic_word.astype(np.float64).tofile(job["out"])
    return {"timingsMs": {"fit": 1000 * seconds}, "peakBytes": peak}


if __name__ == "__main__":
    print(json.dumps(main(json.loads(sys.argv[1])) if len(sys.argv) > 1 else versions()))
