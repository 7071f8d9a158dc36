"""Pictures."""

import pickle
import re
import struct

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import springfield_graph as sf
from springfield_graph import _native

pytestmark = pytest.mark.filterwarnings("error::springfield_graph.Note")

FAMILIES = nx.florentine_families_graph()
RING = nx.circular_layout(FAMILIES)


@pytest.fixture(scope="module")
def graph():
    return sf.Graph(FAMILIES)


def svg(*arguments, **options):
    return sf.draw(*arguments, width=600, **options).svg()


def test_each_format_is_written(graph, tmp_path):
    drawing = sf.draw(graph, RING, width=200, height=100, title="Ties <&>", theme="light", labels=0)
    for ending, start in [("png", b"\x89PNG"), ("svg", b"<"), ("pdf", b"%PDF"), ("html", b"<!")]:
        drawing.save(tmp_path / f"map.{ending}")
        written, given = (tmp_path / f"map.{ending}").read_bytes(), getattr(drawing, ending)()
        assert written.startswith(start)
        assert written == (given.encode() if isinstance(given, str) else given)
    assert struct.unpack(">II", drawing.png()[16:24]) == (drawing.width, drawing.height) == (200, 100)
    assert "Ties &lt;&amp;&gt;" in drawing.svg()
    with pytest.raises(sf.ArgumentError, match="must end in"):
        drawing.save(tmp_path / "map.bmp")


def test_a_picture_is_that_of_the_command_line(graph, tmp_path):
    file, picture = str(tmp_path / "families.graphml"), tmp_path / "map.svg"
    graph.save(file)
    flags = "--model forceatlas2 --start pivot-mds --iterations 5 --color components --size pagerank --width 600 -q"
    assert _native.main(["springfield", "layout", file, *flags.split(), "-o", str(picture)]) == 0
    layout = sf.forceatlas2(graph, start="pivot_mds", iterations=5)
    assert svg(layout, color="components", size="pagerank") == picture.read_text()
    assert svg(layout, color=sf.components(graph), size=sf.pagerank(graph)) == picture.read_text()
    assert svg(graph, pickle.loads(pickle.dumps(layout)), color="components", size="pagerank") == picture.read_text()


def test_values_go_by_id_or_in_order(graph):
    sides = {name: "early" if name < "M" else "late" for name in sorted(FAMILIES)}
    expected = svg(graph, RING, color=sides, colors={"early": "#123456"})
    assert "#123456" in expected
    for values in [pd.Series(sides), [sides[name] for name in FAMILIES]]:
        assert svg(graph, np.array(list(RING.values())), color=values, colors={"early": "#123456"}) == expected
    assert ">side<" in svg(graph.with_columns(side=sides), RING, color="side")


def test_a_part_is_drawn_with_the_positions_and_results_of_the_whole(graph):
    part = graph.filter(around="Pazzi", hops=2)
    picture = svg(part, RING, size=sf.degree(graph), label_nodes="Medici")
    assert re.findall(r">(Medici|Pazzi)</text>", picture)[0] == "Medici"
    assert ">Pazzi</text>" not in picture


def test_a_result_is_shown_on_its_own_graph(graph):
    search = sf.bfs(graph, "Pazzi", target="Strozzi")
    assert svg(search, RING) == svg(graph, RING, color=search, route=search) != svg(graph, RING, color=search)
    forest = sf.spanning_forest(graph)
    assert svg(forest, RING) == svg(graph, RING, edge_color=forest) != svg(graph, RING)


def test_weights_go_by_their_own_name():
    roads = sf.Graph({"from": ["a", "b"], "to": ["b", "c"], "km": [1, 9]}, weight="km")
    assert ">edges: km<" in svg(roads, [(0, 0), (1, 0), (1, 1)], edge_color="km")


def test_positions_far_from_the_origin_keep_their_digits(graph):
    points = np.array(list(RING.values()), float).round(2)
    circles = [re.findall(r'<circle cx="(\d+)', svg(graph, points + offset)) for offset in (0, 1e9)]
    assert len(circles[0]) >= 15
    assert circles[0] == circles[1]


def test_pictures_share_their_scales(graph, tmp_path):
    sf.draw(graph, RING, width=600).save(tmp_path / "whole.scales")
    part = graph.filter(around="Medici")
    assert svg(part, RING, scales=tmp_path / "whole.scales", share="frame") != svg(part, RING)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colour": "x"}, "invalid colour: .*did you mean `color`"),
        ({"color": "pagernk"}, "invalid color: .*did you mean `pagerank`"),
        ({"theme": "pale"}, 'invalid theme: it takes "dark" or "light"'),
        ({"size": [1, 2]}, "invalid size: there are 2 values for 15 nodes"),
        ({"width": "9000in"}, "invalid width: .*change it or `dpi`"),
        ({"layout": "map.png"}, r"invalid layout: .*save\('map.png'\)"),
        ({"layout": {"Nobody": (0, 0)}}, "invalid layout: none of its ids"),
    ],
)
def test_errors_name_the_option(graph, options, message):
    with pytest.raises(sf.ArgumentError, match=message):
        sf.draw(graph, **{"layout": RING} | options)
