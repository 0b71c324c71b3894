"""banditscope list"""

from enum import StrEnum

from core.cli.options import (
    Json,
)

HELP_ORDER = 80

Listing = StrEnum("Listing", ["policies", "arms", "examples"])


def command(what: Listing, as_json: Json = False) -> None:
    """List the policies, the kinds of arm or the examples."""
    from core.cli.terminal import print_grid, say
    from core.output import catalogue, records, tables

    entries = getattr(catalogue, what)()
    if as_json:
        say(records.to_json(entries))
    elif what == "examples":
        print_grid(tables.Grid(["name", "title"], [[e["name"], e["title"]] for e in entries]))
    else:
        rows = [
            [e["kind"], ", ".join(p["name"] for p in e["parameters"]), e["summary"]]
            for e in entries
        ]
        print_grid(tables.Grid(["kind", "parameters", "what it does"], rows))
