"""banditscope list"""

from enum import StrEnum

from core.cli.options import Json

HELP_ORDER = 80

Listing = StrEnum("Listing", ["policies", "arms", "examples"])


def command(what: Listing, as_json: Json = False) -> None:
    """List the policies, the kinds of arm or the examples."""
    from core.cli.terminal import print_grid, say
    from core.output import catalogue, records, tables

    listings = {
        Listing.policies: catalogue.policies,
        Listing.arms: catalogue.arms,
        Listing.examples: catalogue.examples,
    }
    entries = listings[what]()
    if as_json:
        say(records.to_json(entries))
    elif what is Listing.examples:
        rows = [[entry["name"], entry["title"]] for entry in entries]
        print_grid(tables.Grid(["name", "title"], rows))
    else:
        rows = []
        for entry in entries:
            parameters = ", ".join(parameter["name"] for parameter in entry["parameters"])
            rows.append([entry["kind"], parameters, entry["summary"]])
        print_grid(tables.Grid(["kind", "parameters", "what it does"], rows))
