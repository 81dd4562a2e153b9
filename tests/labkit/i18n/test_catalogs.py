"""The catalogs agree with each other, and with the message ids in the source."""

import ast
import re
from string import Formatter

import pytest

from autograder.labkit.i18n import LANGUAGES, load_catalog
from tests.support import ROOT

ID_ARGUMENT_INDEXES = {"create_message": 0, "translate_message": 1}


def get_placeholders_by_id(language):
    return {
        message_id: {field for _, field, _, _ in Formatter().parse(text) if field}
        for message_id, text in load_catalog(language).items()
    }


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_catalogs_have_same_ids_and_placeholders(language):
    assert get_placeholders_by_id(language) == get_placeholders_by_id(LANGUAGES[0])


def test_korean_catalog_has_no_untranslated_text():
    untranslated_ids = [
        message_id
        for message_id, text in load_catalog("ko").items()
        if re.search("[A-Za-z]", re.sub("{.*?}", "", text)) and not re.search("[가-힣]", text)
    ]
    assert untranslated_ids == []


def test_literal_message_ids_are_in_catalog():
    message_ids = set()
    for path in (ROOT / "autograder").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in ID_ARGUMENT_INDEXES:
                argument = node.args[ID_ARGUMENT_INDEXES[node.func.id]]
                if isinstance(argument, ast.Constant):
                    message_ids.add(argument.value)
    assert len(message_ids) > 80
    assert message_ids - load_catalog("en").keys() == set()
