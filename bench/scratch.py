"""Settings under which a benchmark cannot touch a real bot's database or queue."""

from pathlib import Path

from bot.config import Settings


def scratch_settings(folder: Path, workers: int | None = None) -> Settings:
    # Not arguments to Settings: the environment would outrank those.
    own = {"data_dir": folder, "workers": workers, "queue_url": None, "metrics_port": None}
    return Settings().model_copy(update=own)
