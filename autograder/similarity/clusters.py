"""Link the submitted files that are identical or similar, and join the linked files into clusters."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from autograder.similarity.documents import ComparisonDocument, StarterContent
from autograder.similarity.features import normalize_unicode
from autograder.similarity.scoring import (
    CODE_THRESHOLD,
    MAX_RARE_DOCUMENT_COUNT,
    PROSE_THRESHOLD,
    IndexPair,
    Overlap,
    find_overlaps,
)

MIN_IDENTICAL_NGRAM_COUNT = 8  # Ten words. Students who work alone write a shorter answer in the same words.
MIN_IDENTICAL_STATEMENT_COUNT = 12  # Shorter code can be the same by chance, even in its names.
IDENTICAL_WORK_STRENGTH = 3.0  # Above the sum of any two similarities.


@dataclass(frozen=True)
class SimilarityLink:
    """The evidence that joins two files of a cluster. The indexes refer to `SimilarCluster.teams`."""

    first_index: int  # Never that of an earlier directory's file.
    second_index: int
    reason: str
    strength: float  # The sum of the similarities of the code and of the prose, or IDENTICAL_WORK_STRENGTH.
    statements: list[str]  # The shared features to highlight.
    ngrams: list[str]

    @property
    def is_identical(self) -> bool:
        """Whether the two files have the same code and the same free responses."""
        return self.strength == IDENTICAL_WORK_STRENGTH


@dataclass(frozen=True)
class SimilarCluster:
    """Two or more files, each of which is identical or similar to another of them."""

    teams: list[list[ComparisonDocument]]  # For each file, the documents of its authors. Most files have one.
    links: list[SimilarityLink]  # A spanning tree of `teams`, the strongest link first.
    starter_names: list[str]  # The names that `extract_statements` kept, so that a report can locate the statements.

    @property
    def documents(self) -> list[ComparisonDocument]:
        """The document of each student in the cluster."""
        return [document for team in self.teams for document in team]


def find_clusters(documents: Sequence[ComparisonDocument], starter: StarterContent) -> list[SimilarCluster]:
    """Return the clusters among the `documents` of one assignment, the one with the strongest link first.

    Documents of earlier directories must come last. Two of those are never linked, nor two of one student.
    """
    teams_by_file = defaultdict(list)
    for document in documents:
        teams_by_file[document.path, document.source, document.prose].append(document)
    teams = list(teams_by_file.values())
    links = [
        link
        for link in _find_links([team[0] for team in teams], starter)
        if _are_comparable(teams[link.first_index], teams[link.second_index])
    ]
    links.sort(key=lambda link: (-link.strength, link.first_index, link.second_index))
    return [_create_cluster(tree, teams, starter) for tree in _find_spanning_trees(links, len(teams))]


def _are_comparable(first_team: list[ComparisonDocument], second_team: list[ComparisonDocument]) -> bool:
    first_ids = {document.student_id for document in first_team}
    has_common_student = any(document.student_id in first_ids for document in second_team)
    return not (first_team[0].earlier_directory or has_common_student or first_team[0].path == second_team[0].path)


def _find_links(documents: Sequence[ComparisonDocument], starter: StarterContent) -> Iterator[SimilarityLink]:
    """Yield a link for each pair of `documents` that is identical or similar. Its indexes refer to `documents`."""
    statements = [starter.extract_own_statements(document) for document in documents]
    ngrams = [starter.extract_own_ngrams(document) for document in documents]
    sources = [_normalize_text(document.source) for document in documents]
    responses = [_normalize_text(document.prose) for document in documents]

    identical_pairs: set[IndexPair] = set()
    for group in _group_equal_keys(list(zip(sources, responses, strict=True))):
        first = group[0]
        if _is_identity_evidence(len(group), len(documents), statements[first], ngrams[first], responses[first]):
            identical_pairs.update((first, member) for member in group[1:])
    for first, second in identical_pairs:
        reason = "The code and the written answers are identical." if responses[first] else "The code is identical."
        yield SimilarityLink(first, second, reason, IDENTICAL_WORK_STRENGTH, [], [])

    code_overlaps = dict(find_overlaps(statements, CODE_THRESHOLD))
    prose_overlaps = dict(find_overlaps(ngrams, PROSE_THRESHOLD))
    for group in _group_equal_keys([frozenset(features) for features in ngrams]):
        if len(ngrams[group[0]]) >= MIN_IDENTICAL_NGRAM_COUNT:
            overlap = Overlap(1.0, sorted(ngrams[group[0]]))
            prose_overlaps.update(((group[0], member), overlap) for member in group[1:])
    for pair in (code_overlaps.keys() | prose_overlaps.keys()) - identical_pairs:
        yield _create_link(pair, code_overlaps.get(pair), prose_overlaps.get(pair))


def _is_identity_evidence(
    copy_count: int, class_size: int, statements: set[str], ngrams: set[str], response: str
) -> bool:
    """Return True if `copy_count` identical files are to be listed. The last three parameters describe one of them."""
    if len(ngrams) >= MIN_IDENTICAL_NGRAM_COUNT or (statements and response):
        return True
    # Code that most of a large class has was given to it, or is the one natural solution.
    is_widespread = copy_count > max(MAX_RARE_DOCUMENT_COUNT, class_size / 2)
    return len(statements) >= MIN_IDENTICAL_STATEMENT_COUNT and not is_widespread


def _normalize_text(text: str) -> str:
    return " ".join(normalize_unicode(text).split())


def _group_equal_keys(keys: Sequence[Hashable]) -> list[list[int]]:
    """Return the indexes of each value that `keys` has more than once."""
    indexes_by_key = defaultdict(list)
    for index, key in enumerate(keys):
        indexes_by_key[key].append(index)
    return [indexes for indexes in indexes_by_key.values() if len(indexes) > 1]


def _create_link(pair: IndexPair, code: Overlap | None, prose: Overlap | None) -> SimilarityLink:
    sentences = []
    if code:
        count = len(code.rare_features)
        sentences.append(
            f"Names and layout aside, the code is {code.similarity:.0%} alike, with {count} rare statements."
        )
    if prose:
        count = len(prose.rare_features)
        sentences.append(f"The written answers are {prose.similarity:.0%} alike, with {count} rare phrases.")
    return SimilarityLink(
        *pair,
        reason=" ".join(sentences),
        strength=sum(overlap.similarity for overlap in (code, prose) if overlap),
        statements=code.rare_features if code else [],
        ngrams=prose.rare_features if prose else [],
    )


def _find_spanning_trees(links: Sequence[SimilarityLink], node_count: int) -> list[list[SimilarityLink]]:
    """Return the links of a spanning tree of each connected component, by Kruskal's algorithm on sorted `links`."""
    parents = list(range(node_count))

    def find_root(node: int) -> int:
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    tree_links = []
    for link in links:
        first_root, second_root = find_root(link.first_index), find_root(link.second_index)
        if first_root != second_root:
            parents[second_root] = first_root
            tree_links.append(link)
    trees = defaultdict(list)
    for link in tree_links:
        trees[find_root(link.first_index)].append(link)
    return list(trees.values())


def _create_cluster(
    links: list[SimilarityLink], teams: list[list[ComparisonDocument]], starter: StarterContent
) -> SimilarCluster:
    """Return the cluster of those `teams` that `links` refer to, with the indexes of `links` renumbered for it."""
    team_indexes = sorted({index for link in links for index in (link.first_index, link.second_index)})
    new_indexes = {team_index: new_index for new_index, team_index in enumerate(team_indexes)}
    renumbered_links = [
        replace(link, first_index=new_indexes[link.first_index], second_index=new_indexes[link.second_index])
        for link in links
    ]
    return SimilarCluster([teams[index] for index in team_indexes], renumbered_links, sorted(starter.names))
