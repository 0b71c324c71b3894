"""Finds the commands, and makes one program of them.

A command is a module with a function `command`, whose parameters are its options and whose
docstring is its help, and a number `HELP_ORDER`, which places it in the list of commands. It is
named after its file, less the underscore that ends a keyword such as `import_`.

Every such module is imported to show the help, so slow imports belong inside its functions.
"""

import pkgutil
from collections.abc import Iterable
from importlib import import_module
from types import ModuleType
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from core import VERSION

PATH_METAVARS = ("OUT.", "FILE", "FOLDER")


class PlainCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Of a repeated option only the last counts, so a file that was asked for would be lost."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for parameter in given:
            is_path = (parameter.metavar or "").startswith(PATH_METAVARS)
            if is_path and not parameter.multiple and given.count(parameter) > 1:
                ctx.fail(f"{parameter.opts[-1]} takes one path, so give it only once.")
        return super().parse_args(ctx, args)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Names each argument without the Python type, such as <str>, that Typer adds."""
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            record = parameter.get_help_record(ctx)
            if record and parameter.param_type_name == "argument":
                sections["Arguments"].append((parameter.metavar or record[0], record[1]))
            elif record:
                sections["Options"].append(record)
        for title, records in sections.items():
            if records:
                with formatter.section(title):
                    formatter.write_dl(records)


def find_commands(packages: Iterable[str]) -> dict[str, ModuleType]:
    """The modules of these packages, by the name of their command, in the order of the help."""
    commands = {}
    for package in packages:
        for module in pkgutil.iter_modules(import_module(package).__path__):
            commands[module.name.removesuffix("_")] = import_module(f"{package}.{module.name}")
    in_order = sorted(commands, key=lambda name: commands[name].HELP_ORDER)
    return {name: commands[name] for name in in_order}


def make_app(commands: dict[str, ModuleType]) -> typer.Typer:
    app = typer.Typer(
        help="A simulator and debugger for multi-armed bandits.\n\n"
        "Without a command, banditscope [FILE] opens the window.",
        callback=_program_options,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, module in commands.items():
        app.command(name, cls=PlainCommand)(module.command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"Banditscope {VERSION}")
        raise typer.Exit


def _program_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show it.")
    ] = False,
) -> None:
    pass
