"""What a detector sees of a trace."""

SOLUTION = "answer = np.sqrt(fit.ssr / fit.df_resid)"


def test_observations_follow_their_operands_and_omit_other_code(create_context):
    context = create_context(SOLUTION, "rss = fit.ssr\nprint(rss)\nunused = len(test)\nanswer = rss / len(table)")
    sources = [observation.statement.get_source(observation.node) for observation in context.observations]
    assert sources == ["fit", "fit.ssr", "rss", "len", "table", "len(table)", "rss / len(table)"]
    verified = [
        source for source, item in zip(sources, context.observations, strict=True) if context.has_solution_value(item)
    ]
    assert verified == ["fit.ssr", "rss"]


def test_patch_is_described_without_a_finding(get_feedback):
    assert "fit.ess" in get_feedback(SOLUTION, SOLUTION.replace("ssr", "ess"))
