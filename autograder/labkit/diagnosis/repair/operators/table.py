"""The table of all mutation operators."""

import ast
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from types import UnionType
from typing import Any, NamedTuple

from ...tracing import TracedStatement
from ..models import Mutation
from . import (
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
from .mutation_site import MutationSite, Replacement, iter_sites


class OperatorRow(NamedTuple):
    """`operator` is called for each node of `node_type`, and its proposals undo faults of `fault_type`."""

    node_type: type[ast.AST] | UnionType
    fault_type: str
    operator: Callable[[MutationSite[Any]], Iterable[Replacement]]

    def mutate_site(self, site: MutationSite[ast.AST]) -> Iterator[Mutation]:
        """Yield the operator's mutations of `site`, whose node must be of `node_type`."""
        for rank, start, end, text, group_key, fault_type in self.operator(site):
            yield Mutation(fault_type or self.fault_type, rank, site.statement, start, end, text, group_key)


# The order of the rows breaks ties in the search order. So it decides which fault is reported if several patches work,
# and which patches are within the budget.
OPERATORS = (
    OperatorRow(ast.Name, "function", names.replace_function),
    OperatorRow(ast.Name, "variable", names.replace_variable),
    OperatorRow(ast.Name, "variable", names.recompute_from_parameter),
    OperatorRow(ast.Name, "spelling", names.resolve_undefined_name),
    OperatorRow(ast.Name, "variable", names.replace_unobserved_local),
    OperatorRow(ast.Attribute, "attribute", names.replace_attribute),
    OperatorRow(ast.Attribute, "column", names.replace_column_attribute),
    OperatorRow(ast.Attribute, "spelling", names.resolve_undefined_attribute),
    OperatorRow(ast.Attribute, "extra-step", names.remove_attribute),
    # Literals. Depending on the literal, "number" is overridden by "position" or "typed".
    OperatorRow(ast.Constant, "option", numeric_literals.toggle_boolean),
    OperatorRow(ast.Constant, "number", numeric_literals.increment_integer),
    OperatorRow(ast.Constant, "tail", numeric_literals.change_tail_probability),
    OperatorRow(ast.Constant, "number", numeric_literals.convert_rate_to_factor),
    OperatorRow(ast.Constant, "factor", numeric_literals.convert_percentage),
    OperatorRow(ast.Constant, "shape", numeric_literals.replace_number_with_table),
    OperatorRow(ast.Constant, "number", numeric_literals.replace_with_common_number),
    OperatorRow(ast.Constant, "number", numeric_literals.replace_number_with_variable),
    OperatorRow(ast.Constant | ast.JoinedStr, "formula", strings.mutate_formula),
    OperatorRow(ast.Constant | ast.JoinedStr, "column", strings.replace_label),
    OperatorRow(ast.Constant | ast.JoinedStr, "shape", strings.wrap_label_in_list),
    OperatorRow(ast.Constant | ast.JoinedStr, "variable", strings.replace_string_with_variable),
    # Arithmetic and logic.
    OperatorRow(ast.BinOp, "operator", arithmetic.replace_binary_operator),
    OperatorRow(ast.BinOp, "operator", arithmetic.replace_product_with_power),
    OperatorRow(ast.BinOp, "operator", arithmetic.use_matrix_power),
    OperatorRow(ast.BinOp, "caret", arithmetic.replace_caret_with_power),
    OperatorRow(ast.BinOp, "order", arithmetic.swap_operands),
    OperatorRow(ast.BinOp, "extra-step", arithmetic.remove_operand),
    OperatorRow(ast.BinOp, "brackets", parentheses.move_parentheses),
    OperatorRow(ast.BinOp, "brackets", parentheses.move_operation_into_call),
    OperatorRow(ast.UnaryOp, "sign", arithmetic.remove_unary_operator),
    OperatorRow(ast.BoolOp, "operator", arithmetic.replace_boolean_operator),
    OperatorRow(ast.Compare, "comparison", arithmetic.replace_comparison),
    # Calls.
    OperatorRow(ast.Call, "arguments", calls.reorder_arguments),
    OperatorRow(ast.Call, "variable", calls.replace_argument_pair),
    OperatorRow(ast.Call, "arguments", calls.remove_positional_argument),
    OperatorRow(ast.Call, "option", calls.remove_or_rename_keyword),
    OperatorRow(ast.Call, "divisor", calls.add_ddof_option),
    OperatorRow(ast.Call, "option", calls.add_option),
    OperatorRow(ast.Call, "function", calls.use_uncentered_moment),
    OperatorRow(ast.Call, "rounded", calls.remove_rounding),
    OperatorRow(ast.Call, "extra-step", calls.unwrap_call),
    OperatorRow(ast.Call, "brackets", parentheses.move_operation_out_of_call),
    OperatorRow(ast.Call, "call", calls.replace_call_with_access),
    OperatorRow(ast.Call, "operator", calls.replace_call_with_product),
    OperatorRow(ast.Call, "arguments", calls.pack_arguments_into_list),
    OperatorRow(ast.Call, "arguments", calls.insert_argument),
    # Subscripts and container literals.
    OperatorRow(ast.Subscript, "extra-step", containers.remove_subscript),
    OperatorRow(ast.Subscript, "position", containers.replace_indexer),
    OperatorRow(ast.Subscript, "position", containers.change_slice_bounds),
    OperatorRow(ast.List | ast.Tuple, "order", containers.reorder_elements),
    OperatorRow(ast.List | ast.Tuple, "entries", containers.remove_element),
    OperatorRow(ast.List | ast.Tuple, "shape", containers.unwrap_single_element),
    OperatorRow(ast.List | ast.Tuple, "entries", containers.insert_label),
    OperatorRow(ast.Dict, "order", containers.reorder_dict_values),
    # Operations that are missing from an expression whose value was observed.
    OperatorRow(ast.expr, "call", missing_steps.call_function),
    OperatorRow(ast.Call, "unfitted", missing_steps.fit_model),
    OperatorRow(ast.Call, "entry", missing_steps.select_tuple_element),
    OperatorRow(ast.expr, "shape", missing_steps.unpack_dict),
    OperatorRow(ast.expr, "complement", missing_steps.invert_mask),
    OperatorRow(ast.expr, "shape", missing_steps.convert_vector_to_column),
    OperatorRow(ast.expr, "intercept", missing_steps.add_intercept),
    OperatorRow(ast.expr, "count", missing_steps.adjust_count),
    OperatorRow(ast.expr, "power", missing_steps.apply_square_or_root),
    OperatorRow(ast.expr, "sign", missing_steps.change_sign),
    OperatorRow(ast.expr, "complement", missing_steps.take_complement),
    OperatorRow(ast.expr, "factor", missing_steps.apply_factor),
    OperatorRow(ast.expr, "missing-step", missing_steps.apply_log_or_exp),
    OperatorRow(ast.expr, "shape", missing_steps.convert_to_array),
    OperatorRow(ast.expr, "missing-step", missing_steps.aggregate_or_center),
    OperatorRow(ast.expr, "entry", missing_steps.select_array_entry),
    OperatorRow(ast.expr, "shape", missing_steps.transpose_table),
    OperatorRow(ast.expr, "entry", missing_steps.take_diagonal),
    OperatorRow(ast.expr, "missing-step", missing_steps.invert_matrix),
    OperatorRow(ast.Name | ast.Subscript | ast.Attribute, "quantity", missing_steps.replace_with_member),
    OperatorRow(ast.expr, "quantity", missing_steps.replace_expression_with_variable),
    OperatorRow(ast.expr, "term", missing_steps.append_term),
    # Statements.
    OperatorRow(ast.Assign, "loop", statements.use_accumulation),
    OperatorRow(ast.Assign, "return", statements.return_assigned_value),
    OperatorRow(ast.Assign, "shared", statements.copy_assigned_value),
    OperatorRow(ast.AugAssign, "shared", statements.expand_augmented_assignment),
    OperatorRow(ast.AugAssign, "operator", statements.replace_augmented_operator),
    OperatorRow(ast.Expr, "unsaved", statements.assign_method_result),
    OperatorRow(ast.Expr, "return", statements.return_expression),
    OperatorRow(ast.FunctionDef, "arguments", statements.reorder_parameters),
    OperatorRow(ast.FunctionDef, "return", statements.return_last_variables),
    OperatorRow(ast.For, "loop", statements.move_last_statement_out_of_loop),
    OperatorRow(ast.For, "loop", statements.indent_statement_after_loop),
    OperatorRow(ast.For, "loop", statements.reset_accumulator),
    OperatorRow(ast.stmt, "extra-step", statements.delete_statement),
)
# Test cells and function answers check general Python code. Their search has its own budget, and these operators too.
PROBE_OPERATORS = (
    *OPERATORS,
    OperatorRow(ast.expr, "comparison", control_flow.negate_condition),
    OperatorRow(ast.BoolOp, "comparison", control_flow.remove_condition),
    OperatorRow(ast.Compare, "comparison", control_flow.replace_chained_comparison),
    OperatorRow(ast.IfExp, "order", control_flow.swap_conditional_values),
    OperatorRow(ast.If | ast.While, "control-flow", control_flow.replace_branch_keyword),
    OperatorRow(ast.Break | ast.Continue | ast.Pass, "control-flow", control_flow.replace_jump),
    OperatorRow(ast.For | ast.While | ast.If, "control-flow", control_flow.dedent_last_statement),
    OperatorRow(ast.For | ast.While | ast.If, "control-flow", control_flow.indent_next_statement),
    OperatorRow(ast.stmt, "order", control_flow.swap_adjacent_statements),
    OperatorRow(ast.Assign, "loop", control_flow.accumulate_in_branch),
    OperatorRow(ast.Expr, "unsaved", control_flow.assign_function_result),
    OperatorRow(ast.Return, "return", control_flow.replace_returned_value),
    OperatorRow(ast.Assign | ast.Return, "literal", control_flow.replace_initial_value),
    OperatorRow(ast.BinOp, "operator", general_expressions.replace_with_any_operator),
    OperatorRow(ast.BinOp, "operator", general_expressions.replace_operator_token),
    OperatorRow(ast.AugAssign, "operator", general_expressions.update_with_any_operator),
    OperatorRow(ast.expr, "bound", general_expressions.shift_bound),
    OperatorRow(ast.Call, "bound", general_expressions.add_range_argument),
    OperatorRow(ast.Slice, "position", general_expressions.change_slice_step),
    OperatorRow(ast.Name, "function", general_expressions.replace_builtin),
    OperatorRow(ast.Attribute, "attribute", general_expressions.replace_method),
    OperatorRow(ast.Name, "variable", general_expressions.replace_with_any_local),
    OperatorRow(ast.Name, "quantity", general_expressions.replace_variable_with_constant),
    OperatorRow(ast.Name, "quantity", general_expressions.use_indexed_element),
    OperatorRow(ast.Constant, "number", general_expressions.replace_with_known_number),
    OperatorRow(ast.Constant, "column", general_expressions.replace_with_known_string),
    OperatorRow(ast.Call, "option", general_expressions.add_general_option),
    OperatorRow(ast.expr, "missing-step", general_expressions.apply_conversion),
)


def generate_mutations(
    statement: TracedStatement,
    variables: Mapping[str, Any],
    operators: Iterable[OperatorRow] = OPERATORS,
    known_literals: Collection[float | str] = (),
    ignored_errors: tuple[type[Exception], ...] = (),
) -> Iterator[Mutation]:
    """Yield the mutations of `statement`, by node and then by row of `operators`.

    They may use the global `variables` and the `known_literals`. An operator that raises one of `ignored_errors` is
    skipped for that node.
    """
    for site in iter_sites(statement, variables, known_literals):
        for row in operators:
            if isinstance(site.node, row.node_type):
                with suppress(*ignored_errors):
                    yield from row.mutate_site(site)
