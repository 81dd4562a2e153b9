"""The text that students read. Results hold a `LocalizedMessage`, which is translated only when it is displayed."""

import tomllib
import unicodedata
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from pathlib import Path
from string import Formatter

LANGUAGES = ("en", "ko")

# Message ids that are not in the catalogs.
AUTHORED = "authored"  # Markdown by the lesson's author. Its params map each language to the text.
VERBATIM = "verbatim"  # Text that is already rendered, in the param `text`.
QUOTE = "quote"  # A line of the student's `code`, or a test's text, highlighted from column `start` to `end`.

FAULT_TYPE_PREFIX = "fault."  # Followed by a fault type, it is the id of the advice on that type.
FINDING_PREFIX = "finding."  # Followed by a finding type, it is the id of the explanation of such a finding.
ERROR_ADVICE_PREFIX = "error."  # It starts the id of advice that the content of an exception selects.
INDENT = "    "  # A rendered message starts with this only if it is a quote.

LocalizedText = dict[str, str]  # Maps each language of a lesson to the text.


class MessageRole(Enum):
    """What a message is for. Renderers choose its style by this, and not by its id."""

    PLAIN = auto()
    QUOTE = auto()  # See `LocalizedMessage.split_quote`.
    AUTHORED = auto()  # Markdown.
    FAULT_ADVICE = auto()  # The advice on a fault type, or the explanation of a finding.
    SELECTED_OPTION = auto()  # States the option that the student selected.


_ROLES_BY_ID = {
    QUOTE: MessageRole.QUOTE,
    AUTHORED: MessageRole.AUTHORED,
    "found.suspected": MessageRole.FAULT_ADVICE,
    "choice.seen": MessageRole.SELECTED_OPTION,
}


@dataclass(frozen=True)
class LocalizedMessage:
    """A catalog id and the values of its placeholders. Both are stored in results, so renaming one needs a migration.

    >>> create_message("where.line", where=create_message("where", number=3), line=2).render_text("en")
    'In the code under Question 3, line 2'
    >>> print(create_message(QUOTE, code="x = a - b", start=4, end=9).render_text("en").replace(INDENT, "", 1))
    x = a - b
            ^^^^^
    """

    id: str
    params: "dict[str, int | str | LocalizedMessage]" = field(default_factory=dict)

    @property
    def role(self) -> MessageRole:
        """What this message is for."""
        if self.id.startswith((FAULT_TYPE_PREFIX, FINDING_PREFIX)):
            return MessageRole.FAULT_ADVICE
        return _ROLES_BY_ID.get(self.id, MessageRole.PLAIN)

    def render_text(self, language: str) -> str:
        """Return the message as plain text in `language`."""
        if self.id == AUTHORED:
            return str(self.params[language])
        if self.id == VERBATIM:
            return str(self.params["text"])
        if self.id == QUOTE:
            before, highlighted, _ = self.split_quote()
            carets = " " * _measure_width(before) + "^" * _measure_width(highlighted)
            code = str(self.params["code"]).replace("\n", f"\n{INDENT}")
            return f"{INDENT}{code}" + (f"\n{INDENT}{carets}" if highlighted else "")
        return translate_message(language, self.id, **self.params)

    def split_quote(self) -> tuple[str, str, str]:
        """Return the source of a quote in three parts: before, inside and after the highlight."""
        source, start, end = str(self.params["code"]), int(str(self.params["start"])), int(str(self.params["end"]))
        return source[:start], source[start:end], source[end:]


def _measure_width(text: str) -> int:
    """Return the terminal columns that `text` takes. A wide character, such as Hangul, takes two."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def create_message(message_id: str, /, **params: int | str | LocalizedMessage) -> LocalizedMessage:
    """Return the message `message_id`, with `params` as the values of its placeholders."""
    return LocalizedMessage(message_id, params)


def translate_message(language: str, message_id: str, /, **params: object) -> str:
    """Return the text of `message_id` in `language`. A param that is itself a message is translated too."""
    rendered_params = {
        name: value.render_text(language) if isinstance(value, LocalizedMessage) else value
        for name, value in params.items()
    }
    return load_catalog(language)[message_id].format(**rendered_params)


def select_data_variant(message_id: str, *, is_perturbed: bool) -> str:
    """Return `message_id`, whose text says that grading uses other data, or else the id of the text that does not."""
    return message_id if is_perturbed else f"{message_id}.unperturbed"


def get_placeholder_names(message_id: str) -> set[str] | None:
    """Return the names of the placeholders of `message_id`, or None if the catalogs have no such id.

    >>> sorted(get_placeholder_names("where.line")), get_placeholder_names("no.such.id")
    (['line', 'where'], None)
    """
    text = load_catalog("en").get(message_id)
    return None if text is None else {name for _, name, _, _ in Formatter().parse(text) if name}


@cache
def load_catalog(language: str) -> dict[str, str]:
    """Return the format string of each message id in `language`."""
    return tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text(encoding="utf-8"))
