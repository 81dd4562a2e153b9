"""Which global variables a statement reads."""

import ast

import pytest

from autograder.labkit.diagnosis.def_use import analyze_statement


def analyze_source(source):
    return analyze_statement(ast.parse(source).body[0])


@pytest.mark.parametrize(
    ("source", "expected_reads"),
    [
        ("x = x + 1", {"x"}),
        ("for x in xs:\n    y = x\n    z = y", {"xs"}),
        ("if flag:\n    x = 1\n    y = x", {"flag"}),
        ("if flag:\n    x = 1\nelse:\n    y = x", {"flag", "x"}),
        ("for row in rows:\n    if row:\n        x = 1\n    y = x", {"rows", "x"}),
        ("for row in rows:\n    if row:\n        x = 1\n    else:\n        x = 2\n    y = x", {"rows"}),
    ],
)
def test_variable_is_read_unless_every_path_assigns_it_first(source, expected_reads):
    assert analyze_source(source).reads == expected_reads


@pytest.mark.parametrize("keyword", ["def", "async def"])
def test_function_body_is_read_only_when_called(keyword):
    def_use = analyze_source(f"{keyword} get_data(): return data")
    assert (def_use.reads, def_use.deferred_reads) == (set(), {"data"})
