"""The layout of a result panel in Chromium."""

import pytest

from autograder.labkit.client.display import PanelRow, ResultPanel, Severity, render_line
from autograder.labkit.i18n import LANGUAGES, QUOTE, create_message, translate_message
from tests.browser import has_horizontal_scroll, launch_chromium

PREFIX = '잔차 = households["소득"]' + ".astype(float)" * 10 + " * "
HIGHLIGHT = "12345.678"


@pytest.mark.slow
def test_long_quote_wraps_and_keeps_its_highlight():
    quote = create_message(QUOTE, code=f"{PREFIX}{HIGHLIGHT} < x", start=len(PREFIX), end=len(PREFIX + HIGHLIGHT))
    with launch_chromium() as browser:
        page = browser.new_page()
        for language in LANGUAGES:
            lines = [render_line(quote, language), translate_message(language, "fault.typed")]
            row = PanelRow("`standardized`", Severity.ERROR, translate_message(language, "state.slip"), "0 / 1", lines)
            page.set_content(ResultPanel(Severity.ERROR, "Title", [row])._repr_html_())
            assert page.locator("pre span").inner_text() == HIGHLIGHT
            for width in (760, 320):
                page.set_viewport_size({"width": width, "height": 600})
                assert not has_horizontal_scroll(page)
                assert page.locator("pre").evaluate("element => element.scrollWidth <= element.clientWidth")
