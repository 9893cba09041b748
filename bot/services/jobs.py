"""Accepting, running, cancelling and resuming review jobs."""

import asyncio
import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot import logs
from bot.config import Settings
from bot.engine.plan import SearchPlan
from bot.errors import BusyError, StorageError, UnavailableError, UserError
from bot.metrics import Metrics
from bot.services.analyses import AnalysisService, Standing
from bot.services.delivery import Delivery
from bot.services.job_work import JobWork
from bot.store import jobs
from bot.store.database import Database
from bot.store.jobs import SINGLE_REVIEW, Job, JobGame, Request
from bot.text import plural

_log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Active:
    job: Job
    work: "asyncio.Task[None]"
    # Outlives the work, to deliver however it ended.
    task: "asyncio.Task[None] | None" = None
    cancelled_by_member: bool = False


class JobService:
    def __init__(
        self,
        settings: Settings,
        db: Database,
        analyses: AnalysisService,
        work: JobWork,
        delivery: Delivery,
        metrics: Metrics,
        clock: Callable[[], float],
    ) -> None:
        self._settings, self._db, self._analyses, self._work = settings, db, analyses, work
        self._delivery, self._metrics, self._clock = delivery, metrics, clock
        self._active: dict[int, _Active] = {}
        # Held while jobs are stored or read back, so that none slips past a limit or starts twice.
        self._admission = asyncio.Lock()
        # Delivered, but still stored because the database would not take the deletion.
        self._delivered: set[int] = set()
        self._closing = False

    @property
    def active(self) -> list[Job]:
        return [active.job for active in self._active.values()]

    @property
    def count(self) -> int:
        return len(self._active)

    def check_room(self, requester_id: int) -> None:
        """Raises BusyError, with how long to wait, if one more request would pass a limit."""
        own = [job for job in self.active if job.request.requester_id == requester_id]
        if len(own) >= self._settings.max_requests_per_member:
            reason = f"You have {plural(len(own), 'request')} in the queue already"
            seconds = self._seconds_until_done(min(own, key=_is_bulk))
        elif self.count >= self._settings.max_requests_total:
            reason = "The queue is full"
            seconds = self.wait_seconds() / 4
        else:
            return
        minutes = plural(max(1, math.ceil(seconds / 60)), "minute")
        raise BusyError(f"{reason}, so the bot is busy: try again in about {minutes}.")

    def wait_seconds(self) -> float:
        """About how long the single reviews now in the queue will take."""
        return sum(self._seconds_of(job) for job in self.active if not _is_bulk(job))

    def _seconds_until_done(self, job: Job) -> float:
        ahead = (j for j in self.active if not _is_bulk(j) and (_is_bulk(job) or j.id < job.id))
        return self._seconds_of(job) + sum(map(self._seconds_of, ahead))

    def _seconds_of(self, job: Job) -> float:
        analyser = self._analyses.running_analyser
        plies = sum(len(item.game.moves) for item in job.games if item.review_id is None)
        plan = SearchPlan(effort=job.request.effort)
        return analyser.estimate_seconds(plies, plan) if analyser else 0.0

    async def submit(self, request: Request, games: Sequence[JobGame]) -> Job:
        """Once this returns, the job is on disk and will be delivered, across a restart too."""
        async with self._admission:
            self.check_room(request.requester_id)
            async with self._db.transaction() as transaction:
                job = await jobs.save(transaction, request, games, self._clock())
            self._start(job)
        return job

    async def resume(self) -> int:
        """Starts the stored jobs that are not running. Returns how many."""
        async with self._admission:
            running = set(self._active)
            for job_id in self._delivered - running:
                await self._delete(job_id)
            stored = [job for job in await jobs.waiting(self._db) if job.id not in running]
            for job in stored:
                self._start(job)
        return len(stored)

    def cancel(self, job_id: int, user_id: int) -> None:
        active = self._active.get(job_id)
        if active is None or active.work.done():
            raise UserError("That request is no longer running.")
        if user_id not in (active.job.request.requester_id, active.job.request.member_id):
            raise UserError("Only the member who asked can cancel this.")
        active.cancelled_by_member = True
        active.work.cancel()

    async def cancel_all_of(self, user_id: int) -> None:
        """Ends all work asked for by the member or on their behalf, and waits until it has."""
        theirs = [
            active
            for active in self._active.values()
            if user_id in (active.job.request.requester_id, active.job.request.member_id)
        ]
        for active in theirs:
            active.cancelled_by_member = True
            active.work.cancel()
        await _ended(theirs)

    async def drain(self) -> None:
        """Waits until no job is left."""
        while self._active:
            await _ended(list(self._active.values()))

    async def close(self) -> None:
        """Stops the work. It stays stored, and resumes at the next start."""
        self._closing = True
        stopped = list(self._active.values())
        for active in stopped:
            active.work.cancel()
            if active.task:
                active.task.cancel()
        await _ended(stopped)

    def _start(self, job: Job) -> None:
        if self._closing:
            return
        # Tasks copy the context, so the job's log lines carry its reference.
        token = logs.reference.set(job.request.reference)
        active = _Active(job, asyncio.create_task(self._work.review_games(job)))
        active.task = asyncio.create_task(self._see_through(active))
        logs.reference.reset(token)
        self._active[job.id] = active
        active.task.add_done_callback(lambda _: self._active.pop(job.id))

    async def _see_through(self, active: _Active) -> None:
        job = active.job
        try:
            if await self._deliver_outcome(active):
                self._delivered.add(job.id)
                await self._delete(job.id)
        except Exception:
            self._metrics.record_error("delivery")
            _log.exception("Job %d stays stored and will be tried again", job.id)

    async def _delete(self, job_id: int) -> None:
        async with self._db.transaction() as transaction:
            await jobs.delete(transaction, job_id)
        self._delivered.discard(job_id)

    async def _deliver_outcome(self, active: _Active) -> bool:
        """Whether the job is over."""
        job = active.job
        try:
            await active.work
        except asyncio.CancelledError:
            if self._closing or not active.cancelled_by_member:
                raise
            await self._delivery.cancelled(job)
        except StorageError as error:
            self._metrics.record_error("storage")
            _log.error("Job %d is put off. %s", job.id, error)
            note = f"{error} Your request is kept, and will be tried again in a few minutes."
            await self._delivery.progress(job, Standing(note=note))
            return False
        except Exception as error:
            await self._delivery.failed(job, self._describe_failure(job, error))
        else:
            await self._delivery.finished(job)
            self._metrics.record_review(self._clock() - job.accepted_at)
            _log.info("Job %d delivered after %.1f s", job.id, self._clock() - job.accepted_at)
        return True

    def _describe_failure(self, job: Job, error: Exception) -> str:
        # An engine's fault or a setting's is for the operator, and may name files of theirs.
        if isinstance(error, UnavailableError | UserError):
            self._metrics.record_error("engine")
            _log.error("Job %d failed. %s", job.id, error)
            cause = "The chess engine is not working, so the review could not be finished."
        else:
            self._metrics.record_error("internal")
            _log.error("Job %d failed", job.id, exc_info=error)
            cause = "Something went wrong on our side."
        return f"{cause} Try again later, or give the bot's host reference {job.request.reference}."


def _is_bulk(job: Job) -> bool:
    return job.request.kind != SINGLE_REVIEW


async def _ended(actives: Sequence[_Active]) -> None:
    tasks = [task for active in actives for task in (active.work, active.task) if task]
    if tasks:
        await asyncio.wait(tasks)
