"""The life of the process, and what it has to say."""

import io
import os
import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from conftest import planted
from kedge import Kedge, KedgeError, KedgeWarning, _process

# It would take minutes, and is signalled once it has drawn its bar.
LONG_FIT = """
import os, sys, numpy as np
from scipy import sparse
from kedge import Kedge, _process
small = Kedge(topics=2).fit(["cat dog pet", "dog pet cat", "tax bank loan", "bank loan tax"])
def draw(self, line):
    _process.Bar.draw = lambda *_: None
    print(_process.call.process.child.pid, flush=True)
_process.Bar.draw = draw
counts = sparse.random(20_000, 3000, 0.02, random_state=np.random.default_rng(1), data_rvs=np.ones)
try:
    Kedge(topics=500, threads=1, include=["stability"]).fit(counts)
except BaseException as error:
    print(type(error).__name__, getattr(error, "code", None), small.predict(["cat dog"])[0] is not None)
"""


def has_ended(pid):
    for _ in range(600):
        state = subprocess.run(["ps", "-o", "state=", "-p", str(pid)], capture_output=True, text=True).stdout
        if state.strip() in ("", "Z"):
            return True
        time.sleep(0.05)
    return False


@pytest.mark.parametrize(
    ("target", "sent", "printed"),
    [
        ("group", signal.SIGINT, "KeyboardInterrupt None True\n"),
        ("process", signal.SIGKILL, "KedgeError worker-failed True\n"),
        ("python", signal.SIGKILL, ""),
    ],
)
def test_a_signal_in_a_fit_ends_the_process_and_the_next_call_works(target, sent, printed):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    heeds_ctrl_c = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with subprocess.Popen([sys.executable, "-W", "ignore", "-c", heeds_ctrl_c + LONG_FIT], **pipes) as python:
        pid = int(python.stdout.readline())
        os.kill({"group": -python.pid, "process": pid, "python": python.pid}[target], sent)
        assert python.communicate(timeout=120) == (printed, "")
    assert has_ended(pid)


def test_one_process_serves_all_calls_and_threads_and_one_that_died_idle_is_replaced(model, frame):
    wanted, first = list(model.predict(frame.body)), _process.call.process.child
    with ThreadPoolExecutor(4) as pool:
        assert [names[0] for names in pool.map(lambda text: model.predict([text]), frame.body)] == wanted
    with pytest.raises(KedgeError):
        Kedge(topics=0).fit(frame.body)
    assert _process.call.process.child is first
    first.kill()
    first.wait()
    assert list(model.predict(frame.body)) == wanted


def test_a_fork_has_its_own_process_and_both_end_quietly_whatever_the_folder_holds(model):
    model.save("m.kedge")
    for name in ("deno.json", "package.json"):
        Path(name).write_text("{ broken")
    program = """
import multiprocessing, os
from kedge import Kedge, _process
model = Kedge.load("m.kedge")
def use():
    assert model.predict(["cat dog"])[0]
    print(_process.call.process.child.pid, flush=True)
child = multiprocessing.get_context("fork").Process(target=use)
child.start(), child.join(), use()
os._exit(child.exitcode)
"""
    ended = subprocess.run([sys.executable, "-W", "ignore", "-c", program], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr, len(set(ended.stdout.split()))) == (0, "", 2)
    assert all(map(has_ended, ended.stdout.split()))


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ({"min_df": -1}, "invalid-option", "`min_df` is -1, wanted a whole number, 0 or more"),
        ({"language": "`minDf`"}, "invalid-option", '`language` is "`minDf`", wanted auto'),
        ({"max_vocabb": 5}, "invalid-request", 'key "max_vocabb"; the nearest known is "max_vocab"'),
        ({"max_df": float("nan")}, "invalid-option", "Found NaN"),
        ({"max_df": object()}, "invalid-option", "Found <object"),
        ({"topics": 5000}, "invalid-option", "`topics` is 5000"),
    ],
)
def test_errors_keep_their_code_and_use_pythons_names(frame, options, code, message):
    with pytest.raises(KedgeError) as caught:
        Kedge().fit(frame.body, **options)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.code == code
    assert message in str(error)


def test_warnings_are_pythons_and_point_at_the_users_line(model):
    with pytest.warns(KedgeWarning, match="knows 0%") as caught:
        model.transform(["zebra giraffe okapi"])
    assert [(found.message.code, found.filename) for found in caught] == [("unknown-words", __file__)]


def test_a_long_job_draws_a_bar_on_a_terminal_only_and_wipes_it(model, monkeypatch, capfd):
    def slowly(batches):
        time.sleep(0.8)
        yield from batches

    converse = _process.Caller.converse
    monkeypatch.setattr(_process.Caller, "converse", lambda *args: converse(*args[:-1], slowly(args[-1])))
    model.predict(planted().body)
    assert capfd.readouterr() == ("", "")
    monkeypatch.setattr(sys, "stderr", terminal := type("Terminal", (io.StringIO,), {"isatty": lambda _: True})())
    model.predict(planted().body)
    *drawn, wiped, rest = terminal.getvalue().split("\r")
    assert any("%  documents" in line for line in drawn)
    assert (wiped.strip(), rest) == ("", "")
    assert len(wiped) >= len(drawn[-1].rstrip())
