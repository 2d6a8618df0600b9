"""The shape of the package's imports. `pyproject.toml` has the layers."""

import graphlib

import grimp


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions, and those for type checkers alone, count too."""
    graph = grimp.build_graph("portalspace", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    # The root names every export, but loads one only when it is asked for.
    assert imports.pop("portalspace")
    graphlib.TopologicalSorter(imports).prepare()
