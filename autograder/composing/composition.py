"""Compose the text of a master from the chosen questions of several lessons. Nothing is written here."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.composing import settings
from autograder.composing.data_plan import DataPlan, plan_data
from autograder.composing.declarations import DeclarationChanges
from autograder.composing.excerpt import Excerpt, select_excerpt
from autograder.composing.identifiers import Renamer
from autograder.composing.master_writer import serialize_master
from autograder.composing.name_collisions import rename_mistakes, rename_variables
from autograder.composing.outline import Outline
from autograder.composing.rewriting import ComposedCell, join_translations, rewrite_cells
from autograder.composing.translations import merge_translations
from autograder.course.lesson import Mistake, Step
from autograder.errors import ReglabError

QUESTION_NUMBER_PATTERN = re.compile(r"\b(?:[Qq]uestion|[Ee]xercise|[Pp]roblem|문제) ?\d+(?:\.\d+)*")
FUNCTION_NAME_PATTERN = re.compile(r"\bdef (\w+)")


@dataclass(frozen=True)
class CompositionRequest:
    """The question numbers to take from each lesson, and the new master's title."""

    numbers_by_outline: Mapping[Outline, Collection[int]]
    title: str
    translated_titles: Mapping[str, str] = field(default_factory=dict)  # By language. Any other has `title`.
    languages: Sequence[str] = ()  # If empty, all that the lessons have in common.


@dataclass
class Composition:
    """A composed master, with the `files` of its data directory by relative path, and `notes` for the instructor."""

    excerpts: list[Excerpt]
    languages: list[str]
    files: dict[str, Path]
    master_name: str = ""
    master_text: str = ""
    notes: list[str] = field(default_factory=list)
    # The mistakes, by their new names, whose effect may have been only in a question that is left out.
    unverified_mistake_names: list[str] = field(default_factory=list)


def compose_master(request: CompositionRequest, ineffective_mistake_names: Collection[str] = ()) -> Composition:
    """Return the master for `request`, without the mistakes `ineffective_mistake_names`. Raises ReglabError."""
    excerpts = [select_excerpt(outline, numbers) for outline, numbers in request.numbers_by_outline.items()]
    languages = settings.select_languages([excerpt.lesson for excerpt in excerpts], request.languages)
    if unknown_languages := request.translated_titles.keys() - set(languages):
        raise ReglabError(f"A title is given in {min(unknown_languages)}, but the master is in {', '.join(languages)}.")
    data_plan = plan_data(excerpts)
    composition = Composition(excerpts, languages, data_plan.files)
    is_perturbed = _choose_perturbation(composition, data_plan)
    renamers = _create_renamers(composition, data_plan)
    seeded_lesson = settings.find_seeded_lesson(excerpts)
    cells_by_excerpt = []
    for excerpt, renamer, mistake_names in zip(excerpts, renamers, rename_mistakes(excerpts), strict=True):
        removed_line_numbers = _select_removed_declarations(
            composition, excerpt, mistake_names, ineffective_mistake_names
        )
        fixes_answers = is_perturbed and not excerpt.lesson.is_perturbed
        changes = DeclarationChanges(renamer, languages, mistake_names, removed_line_numbers, fixes_answers)
        cells = list(rewrite_cells(excerpt, changes, settings.create_seeding_code(excerpt, seeded_lesson)))
        composition.notes += _describe_question_numbers(excerpt, cells)
        if len(excerpts) > 1:
            headings = {language: f"# {excerpt.lesson.title[language]}" for language in languages}
            cells.insert(0, ComposedCell("markdown", join_translations(headings, languages)))
        cells_by_excerpt.append(cells)

    arguments = _describe_lesson(request, composition)
    arguments |= settings.merge_arguments(excerpts, data_plan, is_perturbed=is_perturbed)
    if translations := _merge_translations(composition, renamers, cells_by_excerpt):
        arguments["in_code"] = translations
    lesson_cell = ComposedCell("code", settings.format_lesson_cell(arguments), ["lesson"])
    all_cells = [lesson_cell, *(cell for cells in cells_by_excerpt for cell in cells)]
    composition.master_name, composition.master_text = serialize_master(all_cells)
    return composition


def _describe_lesson(request: CompositionRequest, composition: Composition) -> dict[str, object]:
    """Return the arguments `title`, `topics` and `languages` of `lesson(...)`."""
    titles = {language: request.translated_titles.get(language, request.title) for language in composition.languages}
    topics = [
        question.topics or excerpt.lesson.topics for excerpt in composition.excerpts for question in excerpt.questions
    ]
    return {
        "title": titles if len(titles) > 1 else titles[composition.languages[0]],
        "topics": "; ".join(dict.fromkeys(filter(None, topics))),
        "languages": composition.languages,
    }


def _choose_perturbation(composition: Composition, data_plan: DataPlan) -> bool:
    """Return True if the tables that their own lessons perturb are perturbed in the composed master too."""
    if not data_plan.perturbed_names:
        return False
    for excerpt in composition.excerpts:
        lesson = excerpt.lesson
        answers = [answer for question in excerpt.questions for answer in question.answers]
        if not lesson.is_perturbed and any(answer.tolerance for answer in answers):
            composition.notes.append(
                f"No table is perturbed, so typed answers pass: {lesson.id} has a random answer on unperturbed data."
            )
            return False
    return True


def _create_renamers(composition: Composition, data_plan: DataPlan) -> list[Renamer]:
    excerpts, renamers = composition.excerpts, []
    new_variable_names = rename_variables(excerpts, data_plan.renamed_entries)
    for excerpt, variables, paths in zip(excerpts, new_variable_names, data_plan.renamed_entries, strict=True):
        function_names = (name for cell in excerpt.cells for name in FUNCTION_NAME_PATTERN.findall(cell.source))
        renamers.append(Renamer(variables, paths, frozenset(function_names)))
        if changes := [f"{name} to {new_name}" for name, new_name in (paths | variables).items()]:
            composition.notes.append(f"Renamed in {excerpt.lesson.id}: {', '.join(changes)}.")
    return renamers


def _select_removed_declarations(
    composition: Composition, excerpt: Excerpt, mistake_names: Mapping[str, str], ineffective_names: Collection[str]
) -> set[int]:
    """Return the line numbers of the mistakes and steps of `excerpt` that need the rest of the lesson."""
    line_numbers = set()
    for cell in excerpt.cells:
        if cell.role != "checks" or cell.question is None:
            continue
        declarations: list[Mistake | Step] = [*cell.question.mistakes, *cell.question.steps]
        for declaration in declarations:
            is_mistake = isinstance(declaration, Mistake)
            name = declaration.name if isinstance(declaration, Mistake) else declaration.fragment
            if missing_name := excerpt.find_missing_name(declaration, cell):
                reason = f"it needs `{missing_name}`"
            elif is_mistake and mistake_names[name] in ineffective_names:
                reason = "it changes no answer here"
            else:
                if isinstance(declaration, Mistake) and excerpt.reaches_omitted_question(declaration):
                    composition.unverified_mistake_names.append(mistake_names[name])
                continue
            line_numbers.add(declaration.line_number)
            subject = f"{'mistake' if is_mistake else 'step'} {name!r} of {excerpt.lesson.id}:{cell.question.name}"
            composition.notes.append(f"Left out the {subject}, since {reason}.")
    return line_numbers


def _describe_question_numbers(excerpt: Excerpt, cells: list[ComposedCell]) -> Iterator[str]:
    """Yield a note if the text of `cells` refers to questions by number, since composing changes the numbers."""
    texts = [cell.source for cell in cells if cell.cell_type == "markdown" or "checks" in cell.tags]
    if references := dict.fromkeys(QUESTION_NUMBER_PATTERN.findall("\n".join(texts))):
        yield f"The questions are numbered anew, so check the text of {excerpt.lesson.id}: {', '.join(references)}."


def _merge_translations(
    composition: Composition, renamers: list[Renamer], cells_by_excerpt: list[list[ComposedCell]]
) -> dict[str, dict[str, str]]:
    """Return the argument `in_code` of `lesson(...)`."""
    translations_by_language = {}
    for language in composition.languages:
        translations, conflicting_texts = merge_translations(composition.excerpts, renamers, cells_by_excerpt, language)
        if translations:
            translations_by_language[language] = translations
        if conflicting_texts:
            texts = ", ".join(map(repr, conflicting_texts))
            composition.notes.append(
                f"Not translated into {language}, since another lesson's code needs them: {texts}."
            )
    return translations_by_language
