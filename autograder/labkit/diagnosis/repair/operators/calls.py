"""Operators for function calls and their arguments."""

import ast
from collections.abc import Iterator
from itertools import islice, product

from ...def_use import get_called_name
from ..models import Rank
from . import api_confusions
from .mutation_site import NUMPY, MutationSite, Replacement, classify_value, insert_item, remove_item

MAX_REORDERED_ARGUMENT_COUNT = 4
MAX_INSERTION_INDEX = 2
MAX_VARIABLE_PAIR_COUNT = 12

CallSite = MutationSite[ast.Call]


def get_main_argument(call: ast.Call) -> ast.expr | None:
    """Return the first argument of `call`, or else a method's receiver: `x` in both `np.sum(x)` and `x.sum()`."""
    if call.args:
        return call.args[0]
    return call.func.value if isinstance(call.func, ast.Attribute) else None


def reorder_arguments(site: CallSite) -> Iterator[Replacement]:
    """Reorder the values of the first arguments, by position or keyword: `OLS(X, y)` -> `OLS(y, X)`."""
    values = [*site.node.args, *(keyword.value for keyword in site.node.keywords)]
    yield from site.reorder_nodes(sorted(values[:MAX_REORDERED_ARGUMENT_COUNT], key=site.statement.get_span))


def replace_argument_pair(site: CallSite) -> Iterator[Replacement]:
    """Replace the first two arguments by variables whose names share a word: `fit(X, y)` -> `fit(X_test, y_test)`."""
    arguments = site.node.args[:2]
    if len(arguments) < 2 or not all(isinstance(argument, ast.Name) for argument in arguments):
        return
    first_names, second_names = (
        site.find_variables(classify_value(site.get_value(argument)), similar_to=site.get_source(argument))
        for argument in arguments
    )
    (start, first_end), (second_start, end) = map(site.statement.get_span, arguments)
    separator = site.statement.source[first_end:second_start]
    pairs = (
        (first_name, second_name)
        for first_name, second_name in product(first_names, second_names)
        if first_name != second_name and set(first_name.split("_")) & set(second_name.split("_"))
    )
    for first_name, second_name in islice(pairs, MAX_VARIABLE_PAIR_COUNT):
        yield Replacement(Rank.POSSIBLE, start, end, f"{first_name}{separator}{second_name}", None)


def remove_positional_argument(site: CallSite) -> Iterator[Replacement]:
    """Remove a positional argument: `f(a, b)` -> `f(a)`."""
    for index in range(len(site.node.args)):
        yield _remove_unnamed_argument(site, index)


def remove_or_rename_keyword(site: CallSite) -> Iterator[Replacement]:
    """Remove a keyword argument, or give it a confusable name: `train_size=0.2` -> `test_size=0.2`."""
    arguments = _get_argument_sources(site)
    for index, keyword in enumerate(site.node.keywords, start=len(site.node.args)):
        if keyword.arg is None:  # `**options`
            yield _remove_unnamed_argument(site, index)._replace(fault_type="arguments")
            continue
        group_key = (get_called_name(site.node), "without", keyword.arg)
        yield site.replace(Rank.LIKELY, _format_call(site, remove_item(arguments, index)), group_key)
        if new_name := api_confusions.CONFUSABLE_KEYWORDS.get(keyword.arg):
            yield site.replace(Rank.LIKELY, new_name + arguments[index].removeprefix(keyword.arg), target=keyword)


def add_ddof_option(site: CallSite) -> Iterator[Replacement]:
    """Choose between the divisors n and n - 1: `np.var(x)` -> `np.var(x, ddof=1)`."""
    if get_called_name(site.node) in api_confusions.FUNCTIONS_WITH_DDOF:
        for option in ("ddof=0", "ddof=1"):
            yield append_option(site, option)


def add_option(site: CallSite) -> Iterator[Replacement]:
    """Add an option that is often omitted: `get_dummies(x)` -> `get_dummies(x, drop_first=True)`."""
    for option in api_confusions.OMITTED_OPTIONS.get(get_called_name(site.node), ()):
        yield append_option(site, option)


def use_uncentered_moment(site: CallSite) -> Iterator[Replacement]:
    """Measure the spread about zero instead of about the mean: `errors.var()` -> `np.mean(errors ** 2)`."""
    function_name = get_called_name(site.node)
    template = api_confusions.UNCENTERED_TEMPLATES.get(function_name)
    if template and (argument := get_main_argument(site.node)):
        mean_square = f"{NUMPY}.mean({site.get_operand(argument)} ** 2)"
        yield site.replace(Rank.POSSIBLE, template.format(mean_square), function_name)


def remove_rounding(site: CallSite) -> Iterator[Replacement]:
    """Remove a call that discards digits: `round(x, 2)` -> `x`."""
    if _is_rounding(site):
        yield from _replace_with_inputs(site)


def unwrap_call(site: CallSite) -> Iterator[Replacement]:
    """Remove any other call: `np.sqrt(x)` -> `x`, and `x.abs()` -> `x`."""
    if not _is_rounding(site):
        yield from _replace_with_inputs(site)


def replace_call_with_access(site: CallSite) -> Iterator[Replacement]:
    """If a call has no value, treat its function as data: `fit.params()` -> `fit.params`, `x(1)` -> `x[1]`."""
    if not site.has_value:
        function, function_name = site.get_source(site.node.func), get_called_name(site.node)
        index = ", ".join(_get_argument_sources(site)) or "0"
        yield site.replace(Rank.LIKELY, function, ("remove call", function_name))
        yield site.replace(Rank.LIKELY, f"{function}[{index}]", ("use subscript", function_name))


def replace_call_with_product(site: CallSite) -> Iterator[Replacement]:
    """If a call has no value, treat it as an implicit multiplication: `n(1 - p)` -> `n * (1 - p)`."""
    if not site.has_value:
        factor = ", ".join(_get_argument_sources(site)) or "1"
        yield site.replace(Rank.LIKELY, f"{site.get_operand(site.node.func)} * ({factor})")


def pack_arguments_into_list(site: CallSite) -> Iterator[Replacement]:
    """If a call has no value, pass its arguments as one list: `np.array(1, 2)` -> `np.array([1, 2])`."""
    if not site.has_value:
        packed_arguments = f"[{', '.join(_get_argument_sources(site))}]"
        yield site.replace(Rank.LIKELY, _format_call(site, [packed_arguments]), (get_called_name(site.node), "pack"))


def insert_argument(site: CallSite) -> Iterator[Replacement]:
    """Pass one more number or table to a call that has no value, or to a `predict()` with no arguments."""
    arguments = _get_argument_sources(site)
    may_lack_argument = not site.has_value if arguments else get_called_name(site.node) == "predict"
    if not may_lack_argument:
        return
    for name, value in site.public_variables.items():
        if classify_value(value) in ("number", "table"):
            for index in range(min(len(site.node.args), MAX_INSERTION_INDEX) + 1):
                yield site.replace(Rank.UNLIKELY, _format_call(site, insert_item(arguments, index, name)))


def _get_argument_sources(site: CallSite) -> list[str]:
    return [site.get_source(argument) for argument in (*site.node.args, *site.node.keywords)]


def _format_call(site: CallSite, arguments: list[str]) -> str:
    return f"{site.get_source(site.node.func)}({', '.join(arguments)})"


def _remove_unnamed_argument(site: CallSite, index: int) -> Replacement:
    text = _format_call(site, remove_item(_get_argument_sources(site), index))
    return site.replace(Rank.POSSIBLE, text, (get_called_name(site.node), "without", index))


def append_option(site: CallSite, option: str) -> Replacement:
    """Propose the call with the source `option` as a further, last argument."""
    return site.replace(Rank.LIKELY, _format_call(site, [*_get_argument_sources(site), option]), option)


def _is_rounding(site: CallSite) -> bool:
    function_name = get_called_name(site.node)
    return "round" in function_name or function_name == "int"


def _replace_with_inputs(site: CallSite) -> Iterator[Replacement]:
    """Propose the first argument, and a method's receiver, instead of the call. A module is not an input."""
    inputs = site.node.args[:1]
    if isinstance(site.node.func, ast.Attribute):
        inputs.append(site.node.func.value)
    for node in inputs:
        if classify_value(site.get_value(node)) != "module":
            yield site.replace(Rank.LIKELY, site.get_operand(node), ("without", get_called_name(site.node)))
