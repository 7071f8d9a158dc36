"""The device's memory, threads, Ctrl-C, progress, forks, and the start and the end of the process."""

import _thread
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import springfield_graph as sf

ENDLESS = {"start": "random", "iterations": 2**31, "repulsion": "exact"}


def ring(count):
    return sf.Graph(np.column_stack([np.arange(count), (np.arange(count) + 1) % count]), nodes=count, directed=False)


def test_each_graph_stays_on_the_device_until_it_is_dropped():
    engine = sf.Engine(0)

    def uploaded_for(graph):
        before = engine.usage.uploaded_bytes
        sf.core(graph, engine=engine)
        return engine.usage.uploaded_bytes - before

    first, second = (sf.Graph(np.ones((side, side))) for side in (200, 100))
    assert uploaded_for(first) > 4 * 200**2
    assert uploaded_for(second) > 4 * 100**2
    assert max(map(uploaded_for, [first, second, first.with_columns(a=range(200))])) < 4 * 100**2
    result, both = sf.core(first, engine=engine), engine.usage.bytes
    del first
    assert both - engine.usage.bytes > 4 * 200**2
    del second
    sf.core(result.graph, engine=engine)
    assert engine.usage.bytes == 0


def test_an_engine_keeps_to_its_limit_and_pickles_with_it():
    engine = pickle.loads(pickle.dumps(sf.Engine(sf.adapters()[0].name, memory_limit=100_000)))
    with pytest.raises(sf.TooLargeError):
        sf.core(np.ones((300, 300)), engine=engine)
    assert set(sf.core(ring(5), engine=engine).values()) == {2}
    with pytest.raises(sf.DeviceError, match="there is no adapter 99"):
        sf.Engine(99)


def test_threads_share_an_engine_and_graphs():
    shared = ring(7)

    def work(count):
        return len(sf.pagerank(ring(count))), sf.bfs(shared, count % 7)[count % 7]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(3, 19))) == [(count, 0) for count in range(3, 19)]


def test_other_threads_run_meanwhile_and_ctrl_c_ends_a_job_that_never_would():
    running = threading.Event()
    presser = threading.Thread(target=lambda: running.wait() and _thread.interrupt_main())
    presser.start()
    with pytest.raises(KeyboardInterrupt):
        sf.forceatlas2(ring(20), progress=lambda progress: progress.iteration > 0 and running.set() or None, **ENDLESS)
    presser.join()
    assert sf.degree(ring(3)).to_dict() == {0: 2, 1: 2, 2: 2}


def test_a_function_follows_the_progress_and_can_stop_a_layout():
    seen = []
    layout = sf.forceatlas2(ring(20), progress=lambda it: seen.append(it) or it.iteration < 3, **ENDLESS)
    assert (seen[-1].job, seen[-1].limit, layout.stop) == ("forceatlas2", 2**31, None)
    assert layout.iterations >= 3
    assert np.isfinite(layout).all()


def test_progress_is_a_line_that_is_cleared(capsys):
    timer = threading.Timer(0.5, _thread.interrupt_main)
    graph = ring(20)
    sf.forceatlas2(graph, **ENDLESS | {"iterations": 1})
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        sf.forceatlas2(graph, progress=True, **ENDLESS)
    *shown, cleared, rest = capsys.readouterr().err.split("\r")
    assert (shown[-1].startswith("forceatlas2"), cleared.strip(), rest) == (True, "", "")
    assert (
        str(sf.Progress("x", 1, 5, 10, None, 2.2))
        == "x, phase 2 [############            ] iteration 5 of at most 10, 2 s"
    )


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_a_fork_before_the_first_use_works_and_one_after_it_is_an_error(python):
    done = python("""
        import os, sys
        import springfield_graph as sf

        def in_child(work):
            if os.fork() == 0:
                try:
                    print(work())
                except sf.ForkError as error:
                    print("refused", "spawn" in str(error))
                sys.exit()
            assert os.wait()[1] == 0

        degree = sf.degree
        in_child(lambda: len(sf.Graph([(0, 1)])))
        graph = sf.Graph([("a", "b")])
        in_child(lambda: degree(graph))
        result = degree(graph)
        for work in [lambda: degree(graph), lambda: sf.Graph([(0, 1)]), sf.Engine, result.to_dict]:
            in_child(work)
        print(degree(graph)["a"])
    """)
    assert done.stdout.splitlines() == ["2", *["refused True"] * 4, "{'a': 1, 'b': 1}", "1"], done.stderr


def test_the_process_ends_while_a_job_runs_and_exit_handlers_can_run_jobs(python):
    done = python(f"""
        import atexit, threading
        atexit.register(lambda: print(sf.degree([(0, 1)], engine=sf.Engine())[0]))
        import springfield_graph as sf

        running = threading.Event()
        options = dict(progress=lambda progress: running.set(), engine=sf.Engine(), **{ENDLESS})
        threading.Thread(target=sf.forceatlas2, args=[[(0, 1)]], kwargs=options, daemon=True).start()
        running.wait()
    """)
    assert (done.returncode, done.stdout, done.stderr) == (0, "1\n", "")


def test_importing_loads_nothing_and_with_no_driver_the_error_says_how_to_get_one(python):
    program = """
        import sys
        import springfield_graph as sf

        print([name for name in sys.modules if name.startswith(("numpy", "springfield_graph."))])
        print(sf.draw([(0, 1)], [(0, 0), (1, 1)], width=100, legend=False, labels=0).png()[1:4])
        print({"networkx", "pandas", "scipy"} & sys.modules.keys())
        sf.pagerank([(0, 1)])
    """
    done = python(program, WGPU_BACKEND="noop")
    assert done.stdout.splitlines() == ["[]", "b'PNG'", "set()"], done.stderr
    assert "DeviceError" in done.stderr
    assert "apt install mesa-vulkan-drivers" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Mesa reads the variable")
@pytest.mark.parametrize("folder", ["", "/nonexistent"])
def test_it_runs_quietly_without_a_runtime_folder(python, folder):
    program = "import springfield_graph as sf; print(sf.degree([(0, 1)], engine=sf.Engine())[0])"
    done = python(program, XDG_RUNTIME_DIR=folder)
    assert (done.returncode, done.stdout, done.stderr) == (0, "1\n", "")


@pytest.mark.skipif(sys.platform != "linux", reason="only there are devices looked for")
def test_a_software_driver_beside_a_gpu_comes_with_a_warning(python, tmp_path):
    source = Path(__file__).parents[2] / "tests/cli/fake_container.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", tmp_path / "container.so", source, "-ldl"], check=True)
    (tmp_path / "nvidia0").touch()
    container = {"LD_PRELOAD": str(tmp_path / "container.so"), "DEVICE_FOLDER": str(tmp_path)}
    done = python("import springfield_graph as sf; print(sf.Engine().adapter.kind)", **container)
    assert done.returncode == 0, done.stderr
    assert ("Note: this machine has an NVIDIA GPU (/dev/nvidia0)" in done.stderr) == (done.stdout == "cpu\n")


def test_the_command_runs_in_the_package(python):
    program = "import sys; sys.argv[1:] = {}; from springfield_graph.__main__ import main; main()"
    assert python(program.format(["--version"])).stdout == f"springfield {sf.__version__}\n"
    missing = python(program.format(["info", "no such file.csv"]))
    assert (missing.returncode, "there is no such file" in missing.stderr) == (1, True)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_the_networkx_backend_declines_after_a_fork(python):
    done = python("""
        import os
        import networkx as nx
        import springfield_graph as sf
        from springfield_graph import _networkx as backend

        sf.Graph([(0, 1)])
        if os.fork() == 0:
            for function in (backend.pagerank, backend.connected_components):
                try:
                    function(nx.path_graph(3))
                except NotImplementedError as error:
                    print("spawn" in str(error))
        else:
            os.wait()
    """)
    assert done.stdout.split() == ["True", "True"], done.stderr
