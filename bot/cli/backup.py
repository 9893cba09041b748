"""`afterboard backup`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import ConfigOption
from bot.config import load_config
from bot.store.schema import back_up


def backup(
    target: Annotated[
        Path | None,
        typer.Argument(help="A new file, or a folder; else `backups` beside the database."),
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Copy the database to one file. It is safe while the bot runs."""
    settings = load_config(config)
    if target is None or target.is_dir():
        name = f"afterboard-{datetime.now(UTC):%Y%m%d-%H%M%S}.sqlite3"
        target = (target or settings.data_dir / "backups") / name
    back_up(settings.database_path, target)
    print(target)
