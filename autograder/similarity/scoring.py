"""Score pairs of feature sets by their shared features, each weighted by how rare it is in the class.

Short correct answers converge, so their features are common and have almost no weight. Copying makes a feature
common too, so near-duplicates are grouped first, and a group of any size counts as no more than one pair.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

# A feature is rare if it counts for at most this many documents. Bounding each feature's list of documents by it
# keeps the time linear.
MAX_RARE_DOCUMENT_COUNT = 12
MAX_COUNT_PER_GROUP = 2  # The number of near-duplicates that count towards the frequency of a feature.

IndexPair = tuple[int, int]  # In ascending order.


@dataclass(frozen=True)
class Threshold:
    """The overlap that a pair must have in order to be listed."""

    min_similarity: float  # The weight of the shared features, as a fraction of the two documents' mean weight.
    min_weight: float  # The weight of the shared features, where one that only these two have weighs 1.
    min_duplicate_similarity: float  # The unweighted Dice coefficient from which two documents are near-duplicates.
    can_converge: bool  # Whether students who work alone can write near-duplicates.


class Overlap(NamedTuple):
    """The similarity of two documents, from 0 to 1, and the rare features that both have."""

    similarity: float
    rare_features: list[str]


CODE_THRESHOLD = Threshold(min_similarity=0.6, min_weight=7.5, min_duplicate_similarity=0.8, can_converge=True)
PROSE_THRESHOLD = Threshold(min_similarity=0.3, min_weight=18, min_duplicate_similarity=0.4, can_converge=False)


def find_overlaps(feature_sets: Sequence[set[str]], threshold: Threshold) -> Iterator[tuple[IndexPair, Overlap]]:
    """Yield pairs of indexes into `feature_sets` that pass `threshold`, each with its overlap.

    Their number is linear in that of `feature_sets`: the members of a large group are paired only with its first.
    """
    groups = _group_near_duplicates(feature_sets, threshold.min_duplicate_similarity)
    class_size = sum(min(len(group), MAX_COUNT_PER_GROUP) for group in groups)
    if threshold.can_converge and class_size <= MAX_COUNT_PER_GROUP:
        return  # Only other work can show that a feature is rare.
    indexes_by_feature = _build_inverted_index(feature_sets, groups)
    weights = {feature: _compute_weight(len(indexes), class_size) for feature, indexes in indexes_by_feature.items()}
    majority_weights = _compute_majority_weights(feature_sets) if threshold.can_converge else {}
    weights |= majority_weights
    total_weights = [math.fsum(map(weights.__getitem__, features)) for features in feature_sets]
    rare_indexes = {
        feature: indexes
        for feature, indexes in indexes_by_feature.items()
        if 1 < len(indexes) <= MAX_RARE_DOCUMENT_COUNT and feature not in majority_weights
    }
    candidates = {(group[0], member) for group in groups for member in group[1:]}
    candidates.update(_find_candidate_pairs(feature_sets, rare_indexes, threshold.min_weight / 2))
    for first, second in sorted(candidates):
        shared = feature_sets[first] & feature_sets[second]
        shared_weight = math.fsum(map(weights.__getitem__, shared))
        if shared_weight < threshold.min_weight:
            continue
        similarity = 2 * shared_weight / (total_weights[first] + total_weights[second])
        if similarity >= threshold.min_similarity:
            yield (first, second), Overlap(similarity, sorted(filter(rare_indexes.__contains__, shared)))


def _group_near_duplicates(feature_sets: Sequence[set[str]], min_similarity: float) -> list[list[int]]:
    """Partition the indexes of the nonempty `feature_sets`, so that each has `min_similarity` to its group's first."""
    groups_by_leader: dict[int, list[int]] = {}
    leaders_by_feature: dict[str, list[int]] = defaultdict(list)
    leaders_by_content: dict[frozenset[str], int] = {}
    for index, features in enumerate(feature_sets):
        if not features:
            continue
        content = frozenset(features)
        if content not in leaders_by_content:
            shared_counts = _count_indexes(leaders_by_feature[feature] for feature in features)
            candidates = sorted(shared_counts, key=lambda leader: (-shared_counts[leader], leader))
            similar_leaders = (
                leader
                for leader in candidates[:MAX_RARE_DOCUMENT_COUNT]
                if _compute_dice_coefficient(features, feature_sets[leader]) >= min_similarity
            )
            leaders_by_content[content] = next(similar_leaders, index)
        groups_by_leader.setdefault(leaders_by_content[content], []).append(index)
        if leaders_by_content[content] == index:
            for feature in features:
                if len(leaders_by_feature[feature]) < MAX_RARE_DOCUMENT_COUNT:
                    leaders_by_feature[feature].append(index)
    return list(groups_by_leader.values())


def _build_inverted_index(feature_sets: Sequence[set[str]], groups: list[list[int]]) -> dict[str, list[int]]:
    """Return the indexes of the sets that have each feature, with at most MAX_COUNT_PER_GROUP of each of `groups`."""
    indexes_by_feature = defaultdict(list)
    for group in groups:
        counts: dict[str, int] = defaultdict(int)
        for index in group:
            for feature in feature_sets[index]:
                counts[feature] += 1
                if counts[feature] <= MAX_COUNT_PER_GROUP:
                    indexes_by_feature[feature].append(index)
    return indexes_by_feature


def _compute_majority_weights(feature_sets: Sequence[set[str]]) -> dict[str, float]:
    """Return the weight of each feature that most of the nonempty `feature_sets` have, counting every duplicate."""
    class_size = sum(map(bool, feature_sets))
    counts = Counter(chain.from_iterable(feature_sets))
    min_count = max(class_size / 2, MAX_COUNT_PER_GROUP)
    return {feature: _compute_weight(count, class_size) for feature, count in counts.items() if count > min_count}


def _find_candidate_pairs(
    feature_sets: Sequence[set[str]], indexes_by_feature: dict[str, list[int]], min_shared_count: float
) -> Iterator[IndexPair]:
    """Yield each pair of which one is listed in `indexes_by_feature` for `min_shared_count` features of the other."""
    for index, features in enumerate(feature_sets):
        shared_counts = _count_indexes(indexes_by_feature.get(feature, ()) for feature in features)
        for other, shared_count in shared_counts.items():
            if other != index and shared_count >= min_shared_count:
                yield min(index, other), max(index, other)


def _count_indexes(index_lists: Iterable[Iterable[int]]) -> Counter[int]:
    return Counter(chain.from_iterable(index_lists))


def _compute_dice_coefficient(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second))


def _compute_weight(document_count: int, class_size: int) -> float:
    """Return 1 for a feature of up to two documents, else 0 for one of all. It falls fast, as ideas recur by chance."""
    if document_count <= 2:
        return 1.0
    return math.log(class_size / document_count, class_size / 2) / math.sqrt(document_count - 1)
