"""``nx-commval diagnose``."""

from textwrap import fill
from typing import Any

import click

from nx_commval.cli import files, options
from nx_commval.cli.command import Command
from nx_commval.cli.messages import remark
from nx_commval.cli.output import say, show


@click.command(cls=Command, short_help="Tell whether a partition, and each of its communities, is real.")
@click.argument("graph")
@click.argument("partitions", metavar="PARTITION", nargs=1, callback=lambda _, __, name: [name])
@click.option("--nodes", is_flag=True, help="Show how surely each node belongs, in place of the communities.")
@options.seed("the perturbed and the random graphs")
@options.output_format
@options.reading
@options.running
def diagnose(**given: Any) -> None:
    """Give a verdict on PARTITION of GRAPH: solid, weak or none.

    "none" is no better than chance. "weak" is better, but does not come back when the graph is perturbed,
    or cuts through a continuum. The table has the verdict on each community.

    \b
      nx-commval diagnose edges.csv groups.csv
      nx-commval diagnose edges.csv groups.csv --nodes -f csv
    """
    import nx_commval as cv
    from nx_commval.reporting.text import printable

    G, partitions, _ = files.read(given["graph"], given["partitions"], given)
    (parts,) = partitions.values()
    found = cv.diagnose(
        G, parts, seed=given["seed"], unassigned=given["unassigned"], **options.workers(given)
    )
    table = found.nodes.to_frame() if given["nodes"] else found.communities
    if given["output_format"] == "table":
        say(f"{fill(printable(found.reason), 100)}\n")
        show(table, "table")
    else:
        remark(found.reason)
        show(table.assign(overall_verdict=found.verdict), given["output_format"])
