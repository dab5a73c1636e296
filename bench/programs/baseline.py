"""The classic anchor-word method in NumPy and SciPy: what Kedge is timed against.

Usage: python baseline.py JOB_JSON. Prints the timings, the peak memory and the anchors as JSON.

It is written to be quick. Q is one symmetric rank-D update, the QR stops after k steps and reads half of Q in each,
and every simplex problem is reduced to k dimensions before SciPy's compiled solver sees it.
"""

import json
import resource
import sys
import time

import numpy as np
from scipy.linalg.blas import dsymv, dsyrk
from scipy.optimize import nnls
from scipy.sparse import csr_array

# Documents made dense at a time, so that memory is little more than Q.
BLOCK = 1024


def read_counts(path):
    entries = np.loadtxt(path, skiprows=3, dtype=np.int64, ndmin=2)
    shape = np.loadtxt(path, max_rows=2, dtype=np.int64)
    places = (entries[:, :2] - 1).astype(np.int32)
    return csr_array((entries[:, 2].astype(float), (places[:, 0], places[:, 1])), shape=tuple(shape))


def cooccurrence(counts):
    """The upper triangle of Q, in Fortran order."""
    lengths = counts.sum(axis=1)
    counts, lengths = counts[lengths >= 2], lengths[lengths >= 2]
    weights = 1 / (lengths * (lengths - 1))
    scaled = csr_array(counts.multiply(np.sqrt(weights)[:, None]))
    words = counts.shape[1]
    q = np.zeros((words, words), order="F")
    for start in range(0, scaled.shape[0], BLOCK):
        q = dsyrk(1.0, scaled[start : start + BLOCK].toarray().T, beta=1.0, c=q, overwrite_c=True)
    q[np.diag_indices(words)] -= counts.T @ weights
    return q


def find_anchors(q, sums, topics):
    """The pivots, and each normalised row of Q in their orthonormal basis."""
    scale = np.divide(1, sums, out=np.zeros_like(sums), where=sums > 0)
    squares = (np.einsum("ij,ij->i", q, q) + np.einsum("ij,ij->j", q, q) - np.diag(q) ** 2) * scale**2
    basis = np.zeros((topics, len(sums)))
    coordinates = np.zeros((topics, len(sums)))
    anchors = []
    for step in range(topics):
        pivot = int(np.argmax(squares >= squares.max() * (1 - 1e-11)))
        direction = np.concatenate([q[:pivot, pivot], q[pivot, pivot:]])
        for _ in range(2):
            direction -= basis[:step].T @ (basis[:step] @ direction)
        basis[step] = direction / np.linalg.norm(direction)
        coordinates[step] = dsymv(1.0, q, basis[step]) * scale
        squares -= coordinates[step] ** 2
        anchors.append(pivot)
    return anchors, coordinates.T.copy()


def find_weights(points, anchors):
    """Non-negative least squares, with a heavy last row that holds each solution's sum at 1."""
    heavy = 1e4 * np.abs(points[anchors]).max()
    system = np.vstack([points[anchors].T, np.full(len(anchors), heavy)])
    return np.array([nnls(system, np.append(point, heavy), maxiter=30 * len(anchors))[0] for point in points])


def peak_bytes():
    # On Linux, getrusage counts the parent's peak too.
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    with open("/proc/self/status") as status:
        return 1024 * next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))


def main(path, topics):
    timings = {}
    last = time.perf_counter()

    def finish(phase):
        nonlocal last
        now = time.perf_counter()
        timings[phase], last = 1000 * (now - last), now

    counts = read_counts(path)
    finish("read")
    q = cooccurrence(counts)
    sums = dsymv(1.0, q, np.ones(len(q)))
    finish("cooccurrence")
    anchors, points = find_anchors(q, sums, topics)
    finish("anchors")
    weights = find_weights(points, anchors)
    finish("weights")
    topic_word = (weights * sums[:, None]).T
    prevalence = topic_word.sum(axis=1)
    topic_word /= prevalence[:, None]
    np.argpartition(-topic_word, min(20, len(sums) - 1), axis=1)
    finish("topics")
    timings["fit"] = sum(timings.values()) - timings["read"]

    shares = (prevalence / prevalence.sum()).tolist()
    print(json.dumps({"timingsMs": timings, "peakBytes": peak_bytes(), "anchors": anchors, "prevalence": shares}))


if __name__ == "__main__":
    job = json.loads(sys.argv[1])
    main(job["docword"], job["topics"])
