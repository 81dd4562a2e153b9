"""Operators for subscripts, and for list, tuple and dict literals."""

import ast
from collections.abc import Iterator

from ..models import Rank
from .mutation_site import MutationSite, Replacement, classify_value, insert_item, remove_item
from .strings import generate_formula_literals, generate_label_literals

MAX_ELEMENT_COUNT = 8
# Each template takes the container and the index.
COLUMN_INDEXER = "{}[:, {}]"
ALL_INDEXERS = ("{}.iloc[{}]", "{}.loc[{}]", COLUMN_INDEXER, "{}({})", "{}[[{}]]")

SequenceSite = MutationSite[ast.List | ast.Tuple]


def remove_subscript(site: MutationSite[ast.Subscript]) -> Iterator[Replacement]:
    """Use the whole container: `values[1:]` -> `values`."""
    container = site.get_value(site.node.value, default=[])
    # Other objects are excluded because an indexer such as `np.c_` is, without its subscript, an endless sequence.
    if isinstance(site.node.ctx, ast.Load) and classify_value(container) in ("vector", "table", "dict"):
        yield site.replace(Rank.POSSIBLE, site.get_operand(site.node.value), "remove subscript")


def replace_indexer(site: MutationSite[ast.Subscript]) -> Iterator[Replacement]:
    """Select a column instead of a row. If the subscript has no value, also try other indexers: `.iloc[0]`."""
    container, index = site.get_source(site.node.value), site.get_source(site.node.slice)
    for template in (COLUMN_INDEXER,) if site.has_value else ALL_INDEXERS:
        yield site.replace(Rank.POSSIBLE, template.format(container, index), template)


def change_slice_bounds(site: MutationSite[ast.Subscript]) -> Iterator[Replacement]:
    """On each axis, make an index a slice, or change the bounds of a slice that has no step: `x[:n]` -> `x[n:]`."""
    indexes = site.node.slice.elts if isinstance(site.node.slice, ast.Tuple) else [site.node.slice]
    for index in indexes:
        if not isinstance(index, ast.Slice):
            bound = site.get_source(index)
            for text in (f"{bound}:", f":{bound}"):
                yield site.replace(Rank.POSSIBLE, text, target=index)
        elif not index.step:
            lower = site.get_source(index.lower) if index.lower else ""
            upper = site.get_source(index.upper) if index.upper else ""
            for text in (
                f":{upper}",
                f"{lower}:",
                f"{upper}:{lower}",
                f"1:{upper}",
                f"{lower}:-1",
                f"-({upper or 0}):",
                lower or upper,
            ):
                yield site.replace(Rank.LIKELY, text, target=index)


def reorder_elements(site: SequenceSite) -> Iterator[Replacement]:
    """Reorder a list or tuple, also as an assignment's target: `test, train = ...` -> `train, test = ...`."""
    yield from site.reorder_nodes(site.node.elts)


def remove_element(site: SequenceSite) -> Iterator[Replacement]:
    """Remove one element: `["x", "y"]` -> `["x"]`."""
    if _is_resizable(site):
        elements = _get_element_sources(site)
        for index in range(len(elements)):
            yield site.replace(Rank.POSSIBLE, _format_list(remove_item(elements, index)))


def unwrap_single_element(site: SequenceSite) -> Iterator[Replacement]:
    """Replace a list by its only element: `table[["x"]]` -> `table["x"]`."""
    if _is_resizable(site) and len(site.node.elts) == 1:
        yield site.replace(Rank.POSSIBLE, site.get_operand(site.node.elts[0]))


def insert_label(site: SequenceSite) -> Iterator[Replacement]:
    """Prepend or append an alternative to the list's first string: `["x"]` -> `["x", "y"]`."""
    strings = [node for node in site.node.elts if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    if not strings or not _is_resizable(site):
        return
    elements, first_string = _get_element_sources(site), site.get_source(strings[0])
    for literal, _ in (
        *generate_formula_literals(first_string, site.global_variables),
        *generate_label_literals(first_string, site.global_variables),
    ):
        if literal not in elements:
            for index in (0, len(elements)):
                yield site.replace(Rank.POSSIBLE, _format_list(insert_item(elements, index, literal)))


def reorder_dict_values(site: MutationSite[ast.Dict]) -> Iterator[Replacement]:
    """Assign the values to other keys: `{"a": y, "b": x}` -> `{"a": x, "b": y}`."""
    yield from site.reorder_nodes(site.node.values)


def _is_resizable(site: SequenceSite) -> bool:
    """Return True for a short list or tuple that is neither an assignment's target nor the axes of a subscript."""
    is_axes = isinstance(site.node, ast.Tuple) and isinstance(site.parent, ast.Subscript)
    return isinstance(site.node.ctx, ast.Load) and len(site.node.elts) <= MAX_ELEMENT_COUNT and not is_axes


def _get_element_sources(site: SequenceSite) -> list[str]:
    return [site.get_source(element) for element in site.node.elts]


def _format_list(elements: list[str]) -> str:
    return f"[{', '.join(elements)}]"
