import re

import nbformat
from nbclient import NotebookClient

from conftest import ROOT, planted
from kedge import Kedge


def test_the_notebook_runs_from_top_to_bottom():
    notebook = nbformat.read(ROOT / "integrations/python/example.ipynb", as_version=4)
    NotebookClient(notebook, timeout=None, startup_timeout=300).execute()
    outputs = {cell.source: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}
    assert outputs["model"][-1].data["text/html"].startswith("<iframe")
    predicted = next(found for source, found in outputs.items() if "predict" in source)
    assert "['Schools', None]" in predicted[-1].data["text/plain"]
    assert "Defence" in list(outputs.values())[-1][-1].data["text/plain"]


def test_the_manual_has_every_method_and_names_none_that_is_not_there():
    named = set(re.findall(r"(?<![\w.])(?:model|Kedge)\.(\w+)", (ROOT / "docs/python.md").read_text()))
    assert named <= set(dir(Kedge(topics=3).fit(planted().body)))
    assert named >= {name for name in vars(Kedge) if not name.startswith(("_", "set_"))}
