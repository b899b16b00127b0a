"""`gpusolve orchard`: Dr Wood's puzzle of trees in lines, and its relatives."""

from gpusolve.cli.console import PICTURES, Console, names, status_of
from gpusolve.cli.options import PICTURE, as_command
from gpusolve.cli.terminal import put, say
from gpusolve.model.wording import many
from gpusolve.operations.searches.orchard import Plant, plant, survey
from gpusolve.operations.writing import check_target, write_file
from gpusolve.render.orchard import draw_orchard, orchard_picture


@as_command(PICTURE)
def command(console: Console, request: Plant, output: str | None) -> None:
    """Plant varieties of tree so that each forms straight lines.

    With no options this is Dr Wood's Orchard: four varieties of ten trees, each in five lines of four.
    """
    size, lines = request.size, request.lines
    if output is not None:
        check_target(output, PICTURES)
    console.unanswered = [{"puzzle": "orchard", "board": "1"}]
    field = survey(request, console.run)
    console.unanswered = [names(field.puzzle) | {"patterns": field.patterns, "placements": field.placements}]
    if not console.as_json:
        say(f"{size}x{size} field{' with a house' if field.house else ''}, {lines} lines of {lines - 1}:")
        say(f"{many(field.patterns, 'pattern')}, {many(field.placements, 'placement')}")
    found = plant(field, request, console.run)
    if console.as_json:
        console.answer(
            status_of(found.count), count=found.count, distinct=found.distinct, lines=found.example
        )
    else:
        noun = "variety" if request.varieties == 1 else "varieties"
        what = f"{request.varieties:,} {'different ' if request.different else ''}{noun}"
        say(f"{many(found.count, 'packing')} of {what} in total, {found.distinct:,} distinct")
        if found.example:
            put(f"\n{draw_orchard(size, field.house, found.example)}\n")
    if output:
        write_file(output, orchard_picture(output[-4:].lower(), size, field.house, found.example))
