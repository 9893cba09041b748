"""Errors and nodes. They do not depend on load, so every evaluation is stored and used again."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path

import chess.engine

from bench.search.measures import QUALITY_COLUMNS, Quality, Verdicts, against, print_table
from bench.search.recipes import DEEPER, TORRE, Recipe
from bot.analysis import Analysis
from bot.engine.analyser import Analyser, Priority
from bot.engine.plan import SearchPlan
from bot.engine.pool import LocalPool
from bot.games.model import Game
from bot.options import Effort
from bot.review.file_evals import analysis_from_evals
from bot.store import analyses
from bot.store.database import Database

_CONTENDERS: dict[str, SearchPlan | Recipe] = {
    "torre": TORRE,
    **{effort.value: SearchPlan(effort) for effort in Effort},
}
PLANS = tuple(_CONTENDERS)


class _Evaluations:
    def __init__(self, db: Database, analyser: Analyser, engine: str) -> None:
        self._db, self._analyser, self._engine = db, analyser, engine
        self._slots = asyncio.Semaphore(analyser.slots)

    async def verdicts(self, games: Sequence[Game], plan: SearchPlan | Recipe) -> list[Verdicts]:
        return await asyncio.gather(*(self._verdicts(game, plan) for game in games))

    async def _verdicts(self, game: Game, plan: SearchPlan | Recipe) -> Verdicts:
        name = await self._analyser.engine_name()
        analysis = await analyses.find(self._db, game, name, plan.key)
        if analysis is None:
            async with self._slots:
                analysis = await self._analyse(game, plan)
            async with self._db.transaction() as transaction:
                await analyses.save(transaction, game, analysis, time.time())
        return Verdicts.of(game, analysis)

    async def _analyse(self, game: Game, plan: SearchPlan | Recipe) -> Analysis:
        if isinstance(plan, Recipe):
            return await asyncio.to_thread(self._follow, plan, game)
        return await self._analyser.start(game, plan, owner=0, priority=Priority.SINGLE).result()

    def _follow(self, recipe: Recipe, game: Game) -> Analysis:
        with chess.engine.SimpleEngine.popen_uci(self._engine, timeout=300) as engine:
            return recipe.analyse(engine, game)


async def report(
    games: Sequence[Game], engine: str, cache: Path, plans: Sequence[str], deeper: bool
) -> None:
    async with AsyncExitStack() as resources:
        db = await Database.open(cache / "afterboard.sqlite3")
        resources.push_async_callback(db.close)
        analyser = Analyser(LocalPool([engine]))
        resources.push_async_callback(analyser.close)
        evaluations = _Evaluations(db, analyser, engine)
        if deeper:
            yardstick = await evaluations.verdicts(games, DEEPER)
        else:
            yardstick = [Verdicts.of(game, analysis_from_evals(game)) for game in games]
        results = {"baseline": await evaluations.verdicts(games, SearchPlan(depth=18))}
        for name in plans:
            results[name] = await evaluations.verdicts(games, _CONTENDERS[name])
        title = (
            f"{await analyser.engine_name()}, {len(games)} games, "
            f"{sum(len(game.moves) for game in games)} moves, against "
            + ("1.5M nodes a position" if deeper else "the file's evaluations")
        )
    baseline = Quality.of(results["baseline"], yardstick)
    nodes = {
        name: sum(v.nodes for v in found) / len(games) / 1e6 for name, found in results.items()
    }
    rows = [
        (
            name,
            against(nodes[name], nodes["baseline"], ".2f"),
            *Quality.of(found, yardstick).cells(baseline),
        )
        for name, found in results.items()
    ]
    print_table(title, ("Plan", "Million nodes a game", *QUALITY_COLUMNS), rows)
