"""The entry point: the list of commands, and what each kind of failure exits with."""

import io
import sys
from typing import Annotated

import typer

from bot import __version__
from bot.cli import backup, check, engine, event, games, review, run, worker
from bot.cli.common import complain
from bot.errors import UnavailableError, UserError

_REFUSED = 2
_FAILED = 1


def _options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(f"afterboard {__version__}")
        raise typer.Exit


def _build_app() -> typer.Typer:
    app = typer.Typer(
        help="Chess game reviews and FIDE event reports, in Discord and in the terminal.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback(invoke_without_command=True)(_options)
    for command in (
        run.run,
        review.review,
        games.games,
        event.event,
        check.check,
        backup.backup,
        worker.worker,
        check.health,
    ):
        app.command()(command)
    engines = typer.Typer(help="Manage Stockfish.", no_args_is_help=True)
    engines.command()(engine.install)
    app.add_typer(engines, name="engine")
    return app


def _with_config_last(arguments: list[str]) -> list[str]:
    """--config belongs to each command, but people put it before the command too."""
    if arguments[:1] == ["--config"]:
        return arguments[2:] + arguments[:2]
    if arguments and arguments[0].startswith("--config="):
        return arguments[1:] + arguments[:1]
    return arguments


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A name that the terminal's code page lacks must not end the program.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        _build_app()(args=_with_config_last(sys.argv[1:]), prog_name="afterboard")
    except (UserError, UnavailableError) as error:
        complain(str(error))
        sys.exit(_REFUSED if isinstance(error, UserError) else _FAILED)
