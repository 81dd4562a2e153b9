"""Write similar.csv, and the page that shows each cluster of similar work with its evidence side by side."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from autograder.fileio import write_atomically
from autograder.reports.page_paths import PagePaths
from autograder.reports.templating import render_template
from autograder.similarity.clusters import SimilarCluster, SimilarityLink
from autograder.similarity.documents import ComparisonDocument
from autograder.similarity.features import extract_ngrams, extract_statements
from autograder.spreadsheets import write_sheet

# The page names every student of every cluster. These limit only the side-by-side comparisons.
MAX_COMPARISON_COUNT = 200
MAX_COMPARISON_COUNT_PER_CLUSTER = 5


class DocumentView(NamedTuple):
    """One side of a comparison, with the shared passages highlighted. A part that is no evidence is empty."""

    team: list[ComparisonDocument]
    source_html: Markup
    prose_html: Markup


class Comparison(NamedTuple):
    """The two files of a link."""

    link: SimilarityLink
    sides: list[DocumentView]


def write_similarity_report(results_directory: Path, clusters: Sequence[SimilarCluster], page_paths: PagePaths) -> None:
    """Write similar.csv and similar.html for `clusters` into `results_directory`."""
    rows = (row for cluster in clusters for row in _build_rows(cluster))
    write_sheet(results_directory / "similar.csv", ("assignment", "student", "other", "reason"), rows)
    views = []
    remaining_count = MAX_COMPARISON_COUNT
    for cluster in clusters:
        links = _select_links(cluster)[:remaining_count]
        remaining_count -= len(links)
        views.append((cluster, [_build_comparison(cluster, link) for link in links]))
    page = render_template("similar.html", clusters=views, page_paths=page_paths)
    write_atomically(results_directory / "similar.html", page)


def _build_rows(cluster: SimilarCluster) -> Iterator[list[str]]:
    """Yield a row for each link of `cluster`, and one for each further member of a team."""
    documents = cluster.documents
    listed_indexes: set[int] = set()
    for link in cluster.links:
        first, *first_teammates = cluster.teams[link.first_index]
        second, *second_teammates = cluster.teams[link.second_index]
        pairs = [(first, second)]
        if link.first_index not in listed_indexes:
            pairs += [(teammate, second) for teammate in first_teammates]
        if link.second_index not in listed_indexes:
            pairs += [(first, teammate) for teammate in second_teammates]
        listed_indexes.update((link.first_index, link.second_index))
        reason = link.reason
        if second.earlier_directory:
            reason += f" The other is from {second.earlier_directory}."
        if len(documents) > 2:
            reason += f" They are in the cluster of {documents[0].student_id}, which has {len(documents)} students."
        for student, other in pairs:
            yield [student.assignment_id, student.student_id, other.student_id, reason]


def _select_links(cluster: SimilarCluster) -> list[SimilarityLink]:
    """Return the strongest links of `cluster`, with only one for each set of identical files."""
    links_by_key: dict[tuple[int, int | None], SimilarityLink] = {}
    for link in cluster.links:
        links_by_key.setdefault((link.first_index, None if link.is_identical else link.second_index), link)
    return list(links_by_key.values())[:MAX_COMPARISON_COUNT_PER_CLUSTER]


def _build_comparison(cluster: SimilarCluster, link: SimilarityLink) -> Comparison:
    teams = (cluster.teams[link.first_index], cluster.teams[link.second_index])
    return Comparison(link, [_build_view(team, link, set(cluster.starter_names)) for team in teams])


def _build_view(team: list[ComparisonDocument], link: SimilarityLink, starter_names: set[str]) -> DocumentView:
    source, prose = team[0].source, team[0].prose
    if link.is_identical:
        return DocumentView(team, Markup.escape(source), Markup.escape(prose))
    source_html = prose_html = Markup()
    if shared_statements := set(link.statements):
        statements = extract_statements(source, starter_names)
        line_indexes = {index for text, span in statements if text in shared_statements for index in span}
        source_html = _highlight_parts(source.split("\n"), line_indexes, "\n")
    if shared_ngrams := set(link.ngrams):
        character_indexes = {index for text, span in extract_ngrams(prose) if text in shared_ngrams for index in span}
        prose_html = _highlight_parts(prose, character_indexes, "")
    return DocumentView(team, source_html, prose_html)


def _highlight_parts(parts: Sequence[str], highlighted_indexes: set[int], separator: str) -> Markup:
    """Join `parts` with `separator` as HTML, with one <mark> around each range of `highlighted_indexes`."""
    segments = []
    for is_highlighted, indexes in groupby(range(len(parts)), highlighted_indexes.__contains__):
        text = separator.join(parts[index] for index in indexes)
        segments.append(Markup("<mark>{}</mark>").format(text) if is_highlighted else text)
    return Markup(separator).join(segments)
