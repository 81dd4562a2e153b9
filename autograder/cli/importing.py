"""The command `import`."""

from pathlib import Path

import click

from autograder.cli.parameters import INPUT_FILE


@click.command("import")
@click.argument("notebook", type=INPUT_FILE)
@click.option("--id", "assignment_id", required=True, metavar="ID", help="The assignment's name, such as hw1.")
@click.option("--force", "overwrite", is_flag=True, help="Overwrite the existing master and data of ID.")
def import_notebook(notebook: Path, assignment_id: str, overwrite: bool) -> None:
    """Convert an Otter Assign master or an nbgrader source.

    NOTEBOOK is the instructor's version, with the solutions and tests. Writes solutions/ID/master.ipynb and data/ID/.
    """
    from autograder.importing.summary import describe_conversion, format_notices
    from autograder.pipeline import importing

    conversion = importing.import_notebook(notebook, assignment_id, Path.cwd(), overwrite=overwrite)
    click.echo(f"Converted {conversion.assignment.format_name} to solutions/{assignment_id}/master.ipynb.")
    for label, description in describe_conversion(conversion):
        click.echo(f"  {label:<16}{description}")
    if notices := sorted(conversion.assignment.notices):
        click.echo(f"Check these, by the cells of {notebook.name}, counted from 1:")
        for line in format_notices(notices):
            click.echo(f"  {line}")
    click.echo(f"Next: reglab build {assignment_id}")
