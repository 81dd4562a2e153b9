"""The anonymous id of a free response, which is the `answer` column of marks.csv.

An id such as BWMZHF-PGVM has two parts. The author prefix identifies the student and the question, and the suffix
identifies the text. Existing marks.csv files contain these ids, so their computation must not change.
"""

import hashlib

from autograder.spreadsheets import normalize_field
from autograder.store.lesson_snapshot import QuestionSnapshot
from autograder.store.submissions import SubmissionRecord

ALPHABET = "BCDFGHJKLMNPQRSTVWXZ"  # No spreadsheet program converts these letters to a number, a date or a word.
AUTHOR_PREFIX_LENGTH = 6
TEXT_SUFFIX_LENGTH = 4


def get_response_words(submission: SubmissionRecord, question: QuestionSnapshot) -> list[str]:
    """Return the words of the response to `question`. Responses that differ only in whitespace are the same."""
    response = submission.content.free_responses.get(question.free_response_name)
    return response.full_text.split() if response else []


def get_response_id(submission: SubmissionRecord, question: QuestionSnapshot) -> str:
    """Return the id of the response to `question` in `submission`."""
    author = (
        submission.anonymous_id_seed,
        submission.hints.name,
        submission.assignment_id,
        question.free_response_name,
    )
    author_prefix = _hash_to_letters(AUTHOR_PREFIX_LENGTH, *author)
    text_suffix = _hash_to_letters(TEXT_SUFFIX_LENGTH, *author, *get_response_words(submission, question))
    return f"{author_prefix}-{text_suffix}"


def get_author_prefix(response_id: str) -> str:
    """Return the part of `response_id` that stays the same when the student changes the response."""
    return response_id[:AUTHOR_PREFIX_LENGTH]


def normalize_response_id(text: str) -> str:
    """Return the response id that `text` spells in any case and punctuation, or "" if it is blank.

    >>> normalize_response_id("bwmzhf pgvm")
    'BWMZHF-PGVM'
    """
    letters = normalize_field(text).upper()
    return f"{letters[:AUTHOR_PREFIX_LENGTH]}-{letters[AUTHOR_PREFIX_LENGTH:]}" if letters else ""


def _hash_to_letters(length: int, *parts: str) -> str:
    digest = hashlib.sha256(ascii((length, parts)).encode()).digest()
    return "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[:length])
