import copy
import json
import random
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from deno import find_deno_bin

from kedge import Kedge

ROOT = Path(__file__).resolve().parents[3]
SUBJECTS = {
    "pets": "cat dog pet kitten puppy leash collar vet",
    "money": "tax bank loan credit debt rate bond cash",
    "city": "mayor subway borough taxi bridge harbor avenue tower",
}


def sentences(words, count, seed=1):
    draw = random.Random(seed)
    return [f"The {' '.join(draw.choices(words.split(), k=8))}." for _ in range(count)]


def planted(count=100, seed=1):
    """So many rows on each subject, shuffled, under an index that is not their position."""
    rows = [(text, subject) for subject, words in SUBJECTS.items() for text in sentences(words, count, seed)]
    frame = pd.DataFrame(rows, columns=["body", "subject"]).sample(frac=1, random_state=seed)
    return frame.set_axis([f"t{row}" for row in frame.index]).rename_axis("ticket")


def name_for(model, word):
    return next(name for name, words in zip(model.topics_.name, model.topics_.words, strict=True) if word in words[:8])


def agree(tags, truth):
    """Whether they part the rows in the same way."""
    pairs = set(zip(tags, truth, strict=True))
    return len(pairs) == len(set(tags)) == len(set(truth))


def command(*args):
    """What the command prints with --json."""
    line = [find_deno_bin(), "task", "-q", "--config", ROOT / "deno.json", *map(str, args), "--json"]
    ended = subprocess.run(line, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    return json.loads(ended.stdout)


@pytest.fixture
def frame():
    return planted()


@pytest.fixture(scope="session")
def fitted():
    return Kedge(topics=3).fit(planted()["body"])


@pytest.fixture
def model(fitted):
    return copy.deepcopy(fitted)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
