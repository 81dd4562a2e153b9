"""Each mutation operator, on statements that are traced by hand instead of in a worker."""

import ast
import contextlib
import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from statsmodels.regression.linear_model import OLS

from autograder.labkit.diagnosis.def_use import DefUse, analyze_statement
from autograder.labkit.diagnosis.repair.models import Patch, Rank
from autograder.labkit.diagnosis.repair.operators import (
    arithmetic,
    calls,
    containers,
    control_flow,
    general_expressions,
    missing_steps,
    names,
    numeric_literals,
    parentheses,
    statements,
    strings,
)
from autograder.labkit.diagnosis.repair.operators.mutation_site import NUMPY, STATSMODELS, iter_sites
from autograder.labkit.diagnosis.repair.operators.syntax import generate_syntax_mutations
from autograder.labkit.diagnosis.repair.operators.table import PROBE_OPERATORS, generate_mutations
from autograder.labkit.diagnosis.tracing import TracedStatement
from autograder.labkit.i18n import LANGUAGES, load_catalog

TABLE = pd.DataFrame({"x": [1.0, 2.0, 4.0], "y": [2.0, 3.0, 7.0], "z": [1.0, 0.0, 0.0]})
VARIABLES = {
    "np": np,
    "OLS": OLS,
    "table": TABLE,
    "matrix": np.eye(3),
    "x": TABLE.x,
    "y": TABLE.y,
    "mask": TABLE.x > 1,
    "fit": OLS(TABLE.y, TABLE[["x"]]).fit(),
    "test_table": TABLE,
    "test_y": TABLE.y,
    "n": 3,
    "rss": 2.5,
    "column": "x",
    "columns": ["x", "y"],
    "scores": {"train": 0.5, "test": 0.25},
}
KNOWN_LITERALS = (365, "Seoul")


class Case(NamedTuple):
    """The operator must turn `faulty` into `fixed`, by a mutation of `fault_type` if that differs from its row's."""

    faulty: str
    fixed: str
    fault_type: str = ""


CASES = {
    names.replace_function: [Case("sum(x)", "numpy.mean(x)")],
    names.replace_variable: [Case("x.sum()", "y.sum()")],
    names.recompute_from_parameter: [Case("def f(values): return rss / n", "def f(values): return rss / len(values)")],
    names.resolve_undefined_name: [
        Case("len(Table)", "len(table)"),
        Case("sqrt(n)", "numpy.sqrt(n)"),
        Case("pd.Series(x)", "pandas.Series(x)"),
        Case("table[z]", "table['z']"),
    ],
    names.replace_unobserved_local: [Case("def f(a, b): return a", "def f(a, b): return b")],
    names.replace_attribute: [Case("fit.ess", "fit.ssr")],
    names.replace_column_attribute: [Case("table.x", "table.z")],
    names.resolve_undefined_attribute: [Case("fit.param", "fit.params"), Case("fit.r2", "fit.rsquared")],
    names.remove_attribute: [Case("matrix.T", "matrix")],
    numeric_literals.toggle_boolean: [Case("f(shuffle=True)", "f(shuffle=False)")],
    numeric_literals.increment_integer: [Case("n - 1", "n - 2"), Case("x[0]", "x[1]", "position")],
    numeric_literals.change_tail_probability: [Case("f(0.95)", "f(0.975)"), Case("f(0.05)", "f(0.95)")],
    numeric_literals.convert_rate_to_factor: [Case("x * 0.1", "x * 1.1")],
    numeric_literals.convert_percentage: [Case("f(95)", "f(0.95)")],
    numeric_literals.replace_number_with_table: [Case("len(5)", "len(table)")],
    numeric_literals.replace_with_common_number: [Case("f(seed=7)", "f(seed=42)"), Case("x ** 0.4", "x ** 0.5")],
    numeric_literals.replace_number_with_variable: [
        Case("rss / 30", "rss / n"),
        Case("2.718345 / n", "rss / n", "typed"),
    ],
    strings.mutate_formula: [
        Case("f('x ~ y')", "f(' y ~ x ')"),
        Case("f('y ~ x')", "f('y ~ x - 1')"),
        Case("f('y ~ x - 1')", "f('y ~ x ')"),
        Case("f('y ~ x')", "f('y ~ x + z')"),
        Case("f('y ~ x')", "f('y ~ z')"),
        Case("f('y ~ x')", "f('y ~ C(x)')"),
        Case("f('y ~ x + z')", "f('y ~ z + x')"),
        Case("f('y ~ x + z')", "f('y ~ x * z')"),
        Case("f('y ~ x + z')", "f('y ~ z')"),
        Case("f('y ~ x**2')", "f('y ~ I( x**2)')"),
        Case("f('y ~ x + z')", "f('y ~ x + z + x:z')"),
        Case("f(f'y ~ {name}')", "f(f'y ~ {column}')"),
    ],
    strings.replace_label: [
        Case("table['x']", "table['z']"),
        Case("scores['trian']", "scores['train']"),
        Case("f('HC0')", "f('HC3')"),
    ],
    strings.wrap_label_in_list: [Case("table['x']", "table[['x']]")],
    strings.replace_string_with_variable: [Case("table['column']", "table[column]")],
    arithmetic.replace_binary_operator: [Case("x + y", "x - y")],
    arithmetic.replace_product_with_power: [Case("x * 2", "x ** 2"), Case("x * n", "numpy.float_power(x, n)")],
    arithmetic.use_matrix_power: [Case("matrix ** 2", "numpy.linalg.matrix_power(matrix, 2)")],
    arithmetic.replace_caret_with_power: [Case("x ^ 2", "x ** 2"), Case("y + x ^ 2", "y + x ** 2")],
    arithmetic.swap_operands: [Case("x - y", "y - x")],
    arithmetic.remove_operand: [Case("rss / n", "rss"), Case("1 - rss", "rss")],
    arithmetic.remove_unary_operator: [Case("-x", "x")],
    arithmetic.replace_boolean_operator: [Case("mask and y", "mask & y")],
    arithmetic.replace_comparison: [Case("x < 2", "x <= 2")],
    parentheses.move_parentheses: [
        Case("rss / n - 2", "rss / (n - 2)"),
        Case("x - y / n - 2", "(x - y) / (n - 2)"),
        Case("(x + y) * n", "x + y * n"),
    ],
    parentheses.move_operation_into_call: [Case("sum(x) ** 2", "sum(x ** 2)"), Case("1 / x.sum()", "(1 / x).sum()")],
    parentheses.move_operation_out_of_call: [Case("np.sqrt(rss / n)", "np.sqrt(rss) / n")],
    calls.replace_argument_pair: [Case("f(table, y)", "f(test_table, test_y)")],
    calls.reorder_arguments: [Case("OLS(x, y)", "OLS(y, x)"), Case("f(a=x, b=y)", "f(a=y, b=x)")],
    calls.remove_positional_argument: [Case("f(x, y)", "f(x)")],
    calls.remove_or_rename_keyword: [
        Case("f(x, axis=1)", "f(x)"),
        Case("f(train_size=0.2)", "f(test_size=0.2)"),
        Case("f(x, **scores)", "f(x)", "arguments"),
    ],
    calls.add_ddof_option: [Case("np.var(x)", "np.var(x, ddof=1)")],
    calls.add_option: [Case("get_dummies(x)", "get_dummies(x, drop_first=True)")],
    calls.use_uncentered_moment: [Case("x.std()", "numpy.mean(x ** 2) ** 0.5")],
    calls.remove_rounding: [Case("round(rss, 1)", "rss")],
    calls.unwrap_call: [Case("np.sqrt(x)", "x"), Case("x.abs()", "x")],
    calls.replace_call_with_access: [Case("fit.params()", "fit.params"), Case("x(1)", "x[1]")],
    calls.replace_call_with_product: [Case("n(1 - rss)", "n * (1 - rss)")],
    calls.pack_arguments_into_list: [Case("np.array(1, 2)", "np.array([1, 2])")],
    calls.insert_argument: [Case("fit.predict()", "fit.predict(table)"), Case("divmod(rss)", "divmod(rss, n)")],
    containers.remove_subscript: [Case("x[1:]", "x")],
    containers.replace_indexer: [Case("matrix[0]", "matrix[:, 0]"), Case("table[0]", "table.iloc[0]")],
    containers.change_slice_bounds: [Case("x[:n]", "x[n:]"), Case("matrix[:, 1]", "matrix[:, 1:]")],
    containers.reorder_elements: [Case("b, a = f()", "a, b = f()"), Case("[2, 3, 1]", "[1, 2, 3]")],
    containers.remove_element: [Case("['x', 'y']", "['x']")],
    containers.unwrap_single_element: [Case("table[['x']]", "table['x']")],
    containers.insert_label: [Case("['x']", "['x', 'z']")],
    containers.reorder_dict_values: [Case("{'a': y, 'b': x}", "{'a': x, 'b': y}")],
    missing_steps.call_function: [Case("x.mean", "x.mean()")],
    missing_steps.fit_model: [Case("OLS(y, x)", "OLS(y, x).fit()")],
    missing_steps.select_tuple_element: [Case("divmod(n, 2)", "divmod(n, 2)[1]")],
    missing_steps.unpack_dict: [Case("scores", "scores.items()"), Case("scores", "list(scores.values())")],
    missing_steps.invert_mask: [Case("table[mask]", "table[~mask]")],
    missing_steps.convert_vector_to_column: [Case("f(x)", "f(numpy.asarray(x).reshape(-1, 1))")],
    missing_steps.add_intercept: [Case("OLS(y, x)", "OLS(y, sm.add_constant(x))")],
    missing_steps.adjust_count: [Case("rss / n", "rss / (n - 2)")],
    missing_steps.apply_square_or_root: [Case("x.sum()", "(x ** 2).sum()"), Case("rss", "numpy.sqrt(rss)")],
    missing_steps.change_sign: [Case("x", "abs(x)"), Case("x", "-x")],
    missing_steps.take_complement: [Case("rss / n", "1 - rss / n")],
    missing_steps.apply_factor: [Case("rss", "100 * rss")],
    missing_steps.apply_log_or_exp: [Case("y", "numpy.exp(y)")],
    missing_steps.convert_to_array: [Case("columns", "numpy.asarray(columns)")],
    missing_steps.aggregate_or_center: [Case("x", "numpy.sum(x)"), Case("x", "x - numpy.mean(x, axis=0)")],
    missing_steps.select_array_entry: [Case("x", "x[1:]"), Case("matrix", "numpy.asarray(matrix)[0, 1]")],
    missing_steps.transpose_table: [Case("matrix @ y", "matrix.T @ y")],
    missing_steps.take_diagonal: [Case("matrix", "numpy.diag(matrix)")],
    missing_steps.invert_matrix: [Case("matrix", "numpy.linalg.inv(matrix)")],
    missing_steps.replace_with_member: [
        Case("n", "fit.df_resid"),
        Case("rss", "scores['test']"),
        Case("x", "table['z']"),
    ],
    missing_steps.replace_expression_with_variable: [Case("rss / len(table)", "rss / n")],
    missing_steps.append_term: [Case("variance = rss", "variance = rss / n")],
    statements.use_accumulation: [Case("for a in x: total = a", "for a in x: total += a")],
    statements.return_assigned_value: [Case("def f(a): b = a", "def f(a): return a")],
    statements.copy_assigned_value: [Case("new = table", "new = table.copy()")],
    statements.expand_augmented_assignment: [Case("a -= 1", "a = a - 1")],
    statements.replace_augmented_operator: [Case("a += 1", "a -= 1"), Case("a += 1", "a = 1")],
    statements.assign_method_result: [Case("table.dropna()", "table = table.dropna()")],
    statements.return_expression: [Case("def f(a): print(a, n)", "def f(a): return a, n")],
    statements.reorder_parameters: [Case("def f(b, a): return a", "def f(a, b): return a")],
    statements.return_last_variables: [Case("def f(): a = 1; b = 2", "def f(): a = 1; b = 2; return a, b")],
    statements.move_last_statement_out_of_loop: [Case("for a in x:\n  f(a)\n  g()", "for a in x:\n  f(a)\ng()")],
    statements.indent_statement_after_loop: [
        Case("if n:\n  for a in x:\n    f(a)\n  g(a)", "if n:\n  for a in x:\n    f(a)\n    g(a)")
    ],
    statements.delete_statement: [Case("a = f(\n  x)", "()"), Case("n = f(x)", "()", "overwritten")],
    statements.reset_accumulator: [Case("for a in x: rss += a", "for a in (rss := 0, x)[1]: rss += a")],
    control_flow.negate_condition: [Case("if n: f()", "if not n: f()")],
    control_flow.remove_condition: [Case("n and rss", "rss")],
    control_flow.replace_chained_comparison: [Case("0 < n < 9", "0 < n <= 9"), Case("n in x", "x in n")],
    control_flow.swap_conditional_values: [Case("x if n else y", "y if n else x")],
    control_flow.replace_branch_keyword: [Case("if a:\n  f()\nelif b:\n  g()", "if a:\n  f()\nif b:\n  g()")],
    control_flow.replace_jump: [Case("for a in x: break", "for a in x: continue")],
    control_flow.dedent_last_statement: [
        Case("def f():\n  while a:\n    g()\n    return a", "def f():\n  while a:\n    g()\n  return a")
    ],
    control_flow.indent_next_statement: [
        Case("for a in x:\n  if a:\n    f()\n  g()", "for a in x:\n  if a:\n    f()\n    g()")
    ],
    control_flow.swap_adjacent_statements: [Case("for a in x: b = a; c = b", "for a in x: c = b; b = a")],
    control_flow.accumulate_in_branch: [Case("if n: count = 1", "if n: count += 1")],
    control_flow.assign_function_result: [Case("np.append(x, 1)", "x = np.append(x, 1)")],
    control_flow.replace_returned_value: [Case("def f(a): return", "def f(a): return a")],
    control_flow.replace_initial_value: [
        Case("total = []", "total = 0"),
        Case("def f(): return 0", "def f(): return None"),
    ],
    general_expressions.replace_with_any_operator: [Case("n / 2", "n // 2"), Case("n // 2", "n % 2")],
    general_expressions.replace_operator_token: [Case("n * rss * 2", "n + rss * 2")],
    general_expressions.update_with_any_operator: [Case("n /= 10", "n //= 10")],
    general_expressions.shift_bound: [Case("range(n)", "range(n + 1)"), Case("x[:n]", "x[:n - 1]")],
    general_expressions.add_range_argument: [Case("range(n)", "range(1, n)")],
    general_expressions.change_slice_step: [Case("x[::2]", "x[1::2]"), Case("x[:]", "x[::-1]")],
    general_expressions.replace_builtin: [Case("min(x)", "max(x)")],
    general_expressions.replace_method: [Case("column.upper()", "column.lower()")],
    general_expressions.replace_with_any_local: [Case("def f(a, b): a = 1", "def f(a, b): b = 1")],
    general_expressions.replace_variable_with_constant: [Case("for n in x: f(n)", "for n in x: f(1)")],
    general_expressions.use_indexed_element: [Case("def f(n, x): return n", "def f(n, x): return x[n]")],
    general_expressions.replace_with_known_number: [Case("n * 360", "n * 365"), Case("n * 600", "n * 60")],
    general_expressions.replace_with_known_string: [Case("f('left')", "f('inner')"), Case("f('Soul')", "f('Seoul')")],
    general_expressions.add_general_option: [Case("table.sort('x')", "table.sort('x', descending=True)")],
    general_expressions.apply_conversion: [Case("column", "column.lower()"), Case("columns", "sorted(columns)")],
}

# Sources for which the operator must propose nothing.
EXCLUDED_CASES = [
    (names.replace_variable, "np"),
    (names.resolve_undefined_name, "len(table)"),
    (names.remove_attribute, "x.sum()"),
    (numeric_literals.increment_integer, "True"),
    (numeric_literals.change_tail_probability, "0.7182345"),
    (strings.replace_label, "'x'"),
    (arithmetic.swap_operands, "2 ** n"),
    (calls.unwrap_call, "round(rss)"),
    (containers.remove_subscript, "np.c_[x, y]"),
    (containers.remove_element, "matrix[0, 1]"),
    (missing_steps.fit_model, "OLS(y, x).fit()"),
    (missing_steps.apply_factor, "columns"),
    (statements.delete_statement, "def f(): return 1"),
    (statements.assign_method_result, "np.random.seed(0)"),
    (general_expressions.shift_bound, "table[column]"),
]

ROW_BY_OPERATOR = {row.operator: row for row in PROBE_OPERATORS}


def trace_statement(source):
    """Return `source` as a statement that ran with `VARIABLES`. An expression has a value if it evaluates alone."""
    (root,) = ast.parse(source).body
    statement = TracedStatement(cell_number=1, source=source, node=root, def_use=analyze_statement(root))
    for node in ast.walk(root):
        if isinstance(node, ast.expr) and not isinstance(node, ast.Constant):
            with contextlib.suppress(Exception):
                value = eval(compile(ast.Expression(node), "<test>", "eval"), dict(VARIABLES))
                statement.first_values[id(node)] = value
    try:
        exec(source, dict(VARIABLES))
    except Exception as error:
        statement.error = error
    return statement


def run_operator(operator, statement):
    row = ROW_BY_OPERATOR[operator]
    sites = (site for site in iter_sites(statement, VARIABLES, KNOWN_LITERALS) if isinstance(site.node, row.node_type))
    return [mutation for site in sites for mutation in row.mutate_site(site)]


def normalize_source(source):
    """Return `source` without redundant parentheses and with short module names, or None if it does not parse."""
    source = source.replace(NUMPY, "numpy").replace(STATSMODELS, "sm")
    source = re.sub(r"__import__\('importlib'\)\.import_module\('(.*?)'\)", r"\1", source)
    try:
        return ast.unparse(ast.parse(source))
    except SyntaxError:
        return None


def apply_mutations(cell, *mutations):
    (patched_cell,) = Patch(mutations).apply_to_cells([cell])
    return patched_cell


def get_test_id(parameter):
    return getattr(parameter, "__name__", None)


def test_every_operator_has_one_row_and_a_case():
    assert len(ROW_BY_OPERATOR) == len(PROBE_OPERATORS)
    assert {operator for operator, cases in CASES.items() if cases} == ROW_BY_OPERATOR.keys()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_fault_type_has_a_message(language):
    fault_types = {row.fault_type for row in PROBE_OPERATORS}
    fault_types |= {case.fault_type for cases in CASES.values() for case in cases if case.fault_type}
    assert {f"fault.{fault_type}" for fault_type in fault_types} <= load_catalog(language).keys()


@pytest.mark.parametrize(
    ("operator", "case"), [(operator, case) for operator, cases in CASES.items() for case in cases], ids=get_test_id
)
def test_operator_generates_fix(operator, case):
    statement = trace_statement(case.faulty)
    mutations = run_operator(operator, statement)
    results = {
        (mutation.fault_type, normalize_source(apply_mutations(case.faulty, mutation))) for mutation in mutations
    }
    expected_fault_type = case.fault_type or ROW_BY_OPERATOR[operator].fault_type
    assert (expected_fault_type, ast.unparse(ast.parse(case.fixed))) in results
    assert set(mutations) <= set(generate_mutations(statement, VARIABLES, PROBE_OPERATORS, KNOWN_LITERALS))


@pytest.mark.parametrize(("operator", "source"), EXCLUDED_CASES, ids=get_test_id)
def test_operator_skips_excluded_source(operator, source):
    assert run_operator(operator, trace_statement(source)) == []


def test_shorter_replacement_is_padded_to_original_line_count():
    source = "total = np.sqrt(\n    n\n    - rss\n)"
    mutations = generate_mutations(trace_statement(source), VARIABLES)
    shorter = [mutation for mutation in mutations if mutation.text.count("\n") < mutation.original_text.count("\n")]
    patched_sources = [apply_mutations(source, mutation) for mutation in shorter]
    assert {patched_source.count("\n") for patched_source in patched_sources} == {3}
    assert all(map(normalize_source, patched_sources))


def test_variables_are_ranked_by_name_similarity():
    statement = trace_statement("rss")
    variables = {"rss": 2.5, **{f"count{index}": index for index in range(10)}, "tss": 4.0}
    mutations = [mutation for mutation in generate_mutations(statement, variables) if mutation.fault_type == "variable"]
    assert mutations[0].text == "tss"
    assert [mutation.rank for mutation in mutations] == [Rank.LIKELY] * 10 + [Rank.UNLIKELY]


def test_move_into_loop_requires_adjacent_statement():
    source = "for a in x:\n    f(a)\ng(a)\nh(a)"
    loop, adjacent, distant = (
        TracedStatement(cell_number=1, source=source, node=node, def_use=DefUse(), index=index)
        for index, node in enumerate(ast.parse(source).body)
    )
    patched_source = apply_mutations(source, *statements.move_into_loop(loop, adjacent))
    assert patched_source == "for a in x:\n    f(a); g(a)\n()\nh(a)"
    assert statements.move_into_loop(loop, distant) == ()


@pytest.mark.parametrize(
    ("faulty", "fixed"),
    [
        ("a = f(x", "a = f(x)"),
        ("a = f(x))", "a = f(x)"),
        ("a = [x)", "a = [x]"),
        ("if a = 1: f()", "if a == 1: f()"),
        ("for a in x:\nf(a)", "for a in x:\n    f(a)"),
    ],
)
def test_syntax_mutations_generate_fix_and_all_parse(faulty, fixed):
    with pytest.raises(SyntaxError) as raised:
        ast.parse(faulty)
    statement = TracedStatement(cell_number=1, source=faulty, node=None, def_use=DefUse(), error=raised.value)
    patched_sources = [apply_mutations(faulty, mutation) for mutation in generate_syntax_mutations(statement)]
    assert fixed in patched_sources
    assert all(map(normalize_source, patched_sources))
