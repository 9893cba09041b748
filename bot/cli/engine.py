"""`afterboard engine install`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import ConfigOption
from bot.config import load_config
from bot.engine.install import Source, install_engine
from bot.engine.locate import find_engine


def install(
    config: ConfigOption = None,
    source: Annotated[
        Source,
        typer.Option(
            "--from",
            help="The official release alone, Debian's source alone, or the best to be had.",
        ),
    ] = Source.BEST,
    into: Annotated[
        Path | None, typer.Option(help="A folder to use in place of the cache folder.")
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Build from source in half the time, with no profile.")
    ] = False,
    if_missing: Annotated[
        bool, typer.Option("--if-missing", help="Do nothing if any engine is found.")
    ] = False,
) -> None:
    """Install the fastest Stockfish that this machine can get."""
    settings = load_config(config)
    if if_missing and find_engine(settings):
        return
    program = install_engine(typer.echo, folder=into, source=source, profile=not quick)
    if settings.engine not in (None, str(program)):
        typer.echo("The setting engine (AFTERBOARD_ENGINE) names another: remove it to use this.")
    elif into and settings.engine is None:
        typer.echo(f"To use it, set AFTERBOARD_ENGINE to {program}.")
