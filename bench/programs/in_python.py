"""Fits and tags a table through the Python package, and then tags texts one at a time. It prints its times in ms."""

import json
import statistics
import sys
from time import perf_counter

started = perf_counter()
import pandas as pd  # noqa: E402
from kedge import Kedge  # noqa: E402

imported = perf_counter()
frame = pd.read_csv(sys.argv[1])
model = Kedge(topics=int(sys.argv[2])).fit(frame["text"])
tagged = model.tag(frame, text="text")
finished = perf_counter()

singles = []
for text in frame["text"].dropna()[:500]:
    before = perf_counter()
    model.predict([text])
    singles.append(perf_counter() - before)
times = {"imports": imported - started, "job": finished - imported, "single": statistics.median(singles)}
print(json.dumps({name: 1000 * seconds for name, seconds in times.items()}))
