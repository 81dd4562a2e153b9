"""Select the responses that need a grader, and distribute them evenly among parts."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from autograder.gradebook.free_responses import ListedResponse, list_free_responses
from autograder.gradebook.student_grade import StudentGrade
from autograder.serialization import compute_digest

MIN_IDENTIFIER_LENGTH = 3  # A shorter name or id, such as "b1", is more likely a symbol of the response.


def list_ungraded_responses(grades: Sequence[StudentGrade]) -> list[ListedResponse]:
    """Return each response of `grades` that has no points. A response that a team shares is listed once."""
    responses = {
        response.response_id: response
        for response in list_free_responses(grades)
        if response.question in response.grade.ungraded_questions
    }
    return list(responses.values())


def allocate_responses(responses: Sequence[ListedResponse], part_count: int) -> list[list[ListedResponse]]:
    """Distribute `responses` among at most `part_count` non-empty parts.

    Responses with the same text go to one part, and count once, as they are graded together. Each part gets an equal
    share of every question, in an order that is unrelated to the text, so that the graders' means are comparable.
    """
    groups_by_question: dict[tuple[str, str], dict[str, list[ListedResponse]]] = defaultdict(lambda: defaultdict(list))
    for response in responses:
        # An empty text says nothing about a response that is a figure.
        is_figure_only = response.question.has_figure and not response.text
        group_key = compute_digest(response.text, response.response_id if is_figure_only else "")
        groups_by_question[response.grade.assignment_id, response.question.name][group_key].append(response)

    parts: list[list[ListedResponse]] = [[] for _ in range(min(part_count, len(responses)))]
    total_loads: Counter[int] = Counter()
    for groups in groups_by_question.values():
        question_loads: Counter[int] = Counter()
        for _, group in sorted(groups.items(), key=lambda item: (-_count_forms(item[1]), item[0])):
            _, _, part_index = min((question_loads[index], total_loads[index], index) for index in range(len(parts)))
            parts[part_index] += group
            question_loads[part_index] += _count_forms(group)
            total_loads[part_index] += _count_forms(group)
    return [part for part in parts if part]


def _count_forms(group: Sequence[ListedResponse]) -> int:
    """Return how many grades a grader enters for `group`. Each response with a figure is graded separately."""
    return len(group) if group[0].question.has_figure else 1


def find_signed_responses(responses: Collection[ListedResponse]) -> list[ListedResponse]:
    """Return those of `responses` whose text contains the full name or an id of their author, in any case."""
    return [response for response in responses if _contains_author(response)]


def _contains_author(response: ListedResponse) -> bool:
    grade, text = response.grade, response.text.casefold()
    family_name, _, given_name = grade.name.partition(", ")
    identifiers = (grade.name, f"{given_name} {family_name}".strip(), grade.student_id, *grade.alternative_ids)
    return any(
        re.search(rf"(?<![a-z0-9]){re.escape(identifier)}(?![a-z0-9])", text)
        for identifier in map(str.casefold, identifiers)
        if len(identifier) >= MIN_IDENTIFIER_LENGTH and identifier in text
    )
