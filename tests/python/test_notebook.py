import pathlib

import nbclient
import nbformat

NOTEBOOK = pathlib.Path(__file__).parents[2] / "apps" / "examples" / "tour.ipynb"


def test_the_example_notebook_runs_and_shows_its_results(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    notebook = nbformat.read(NOTEBOOK, 4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=600)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    pages = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    assert pages.count("<img") >= 3
    for shown in ("<svg", "<table", "spacing", "milliseconds"):
        assert shown in pages
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert (tmp_path / "nuclei.csv").read_text().count("\n") > 10
