"""Drawings in notebooks, on Python's side. web/tests/notebook.test.js has them in JupyterLab."""

import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import springfield_graph as sf
from springfield_graph._notebook import display

NODES = [1, "1", ("a", 2), 'id="data">']
WIDGET = "application/vnd.jupyter.widget-view+json"


@pytest.fixture
def drawing():
    return sf.draw(nx.path_graph(NODES), np.arange(8.0).reshape(4, 2) ** 2, width=200, title=NODES[-1])


def test_a_selection_is_one_id_several_or_flags(drawing):
    for given, ids in [
        (("a", 2), [("a", 2)]),
        (["1", np.int64(1), "1"], ["1", 1]),
        (np.array([False, True, True, False]), NODES[1:3]),
        (pd.Series([True, False, False, False], pd.Index(NODES[::-1], tupleize_cols=False)), NODES[3:]),
        (None, []),
    ]:
        drawing.selection = given
        assert drawing.selection == ids
    with pytest.raises(sf.ArgumentError, match="no node with the id 'b'"):
        drawing.selection = [1, "b"]


def test_without_anywidget_a_notebook_shows_the_picture(drawing, monkeypatch):
    monkeypatch.setattr(display, "notebook_shell", object)
    monkeypatch.setitem(sys.modules, "anywidget", None)
    monkeypatch.delitem(sys.modules, "springfield_graph._notebook.widget", raising=False)
    assert drawing._repr_mimebundle_() == ({"image/png": drawing.png()}, {"image/png": {"width": 200}})
    with pytest.raises(ModuleNotFoundError, match="pip install anywidget"):
        drawing.widget()


@pytest.mark.long
def test_the_maps_of_a_drawing_share_its_selection(drawing):
    first, second, heard = drawing.widget(), drawing.widget(height=300), []
    second.observe(lambda change: heard.append(change["new"]), "selection")
    first.selection = NODES[:3]
    texts = second.get_state()["selection"]
    assert len(set(texts)) == 3
    first.set_state({"selection": texts[1:]})
    assert heard == [NODES[:3], NODES[1:3]] and drawing.selection == NODES[1:3]
    second.close()
    drawing.selection = []
    assert (first.selection, len(heard)) == ([], 2)


@pytest.mark.long
def test_a_huge_drawing_is_a_picture_unless_its_map_is_asked_for(drawing, monkeypatch):
    monkeypatch.setattr(display, "notebook_shell", object)
    assert drawing._repr_mimebundle_()[0].keys() == {WIDGET, "image/png", "text/plain"}
    monkeypatch.setattr(display, "MOST_SHOWN", 6)
    assert drawing._repr_mimebundle_()[0].keys() == {"image/png"}
    assert WIDGET in drawing.widget()._repr_mimebundle_()[0]
