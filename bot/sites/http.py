"""Polite requests to one site: identified, one at a time, bounded in time and size."""

from __future__ import annotations

import asyncio
import logging
import math
import time
from collections.abc import Callable, Mapping
from http import HTTPStatus
from typing import TYPE_CHECKING

from yarl import URL

from bot import __version__
from bot.errors import UserError
from bot.games.limits import MAX_BYTES
from bot.options import Site

if TYPE_CHECKING:
    # Loaded at the first request: reading a file in the terminal should not wait for it.
    import aiohttp

_log = logging.getLogger(__name__)

_PAUSE = 60
_LONGEST_PAUSE = 3_600
_MOST_REDIRECTS = 3
_REDIRECTS = (301, 302, 303, 307, 308)
# Lichess streams 20 games a second, so a whole reply may take longer than any one silence.
_SILENCES_PER_REQUEST = 6


class SiteError(UserError):
    """A site did not give what was asked for."""


class NotFoundError(SiteError):
    """The site says that there is no such thing."""


class ForbiddenError(SiteError):
    """The site will not give it to an anonymous client."""


class SiteClient:
    """Opens nothing until the first request, and keeps no connection between requests."""

    def __init__(
        self,
        site: Site,
        base_url: str,
        *,
        contact: str | None,
        timeout: float,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._name = site.display_name
        self._base = URL(base_url.rstrip("/") + "/")
        # Lichess takes an agent that names an HTTP library, or Discord's own bot, for a crawler.
        about = f"+{contact}" if contact else "chess game reviews"
        self._agent = f"Afterboard/{__version__} ({about})"
        self._timeout = timeout
        self._clock = clock
        self._turn = asyncio.Lock()
        self._paused_until = -math.inf
        self._session: aiohttp.ClientSession | None = None

    async def get(
        self,
        path: str,
        *,
        accept: str,
        missing: str,
        query: Mapping[str, str] | None = None,
        max_bytes: int = MAX_BYTES,
    ) -> bytes:
        """The body at `path`, which is made of checked ids. `missing` names it, for a 404."""
        import aiohttp

        url = (self._base / path).with_query(query)
        self._check_pause()
        try:
            async with asyncio.timeout(self._timeout * _SILENCES_PER_REQUEST), self._turn:
                self._check_pause()
                return await self._follow(url, accept, missing, max_bytes)
        except TimeoutError:
            raise SiteError(f"{self._name} took too long to answer. Try again later.") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            _log.warning("%s could not be reached: %r", self._name, error)
            raise SiteError(f"{self._name} could not be reached. Try again later.") from None

    def unreadable(self) -> SiteError:
        return SiteError(f"{self._name} sent a reply that could not be read. Try again later.")

    async def close(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def _follow(self, url: URL, accept: str, missing: str, max_bytes: int) -> bytes:
        session = self._open()
        for _ in range(_MOST_REDIRECTS + 1):
            async with session.get(url, headers={"Accept": accept}, allow_redirects=False) as reply:
                if reply.status not in _REDIRECTS:
                    self._check_status(reply, missing)
                    return await self._read(reply, max_bytes)
                url = url.join(URL(reply.headers.get("Location", "")))
            if not str(url).startswith(str(self._base)):
                break
        raise SiteError(f"{self._name} pointed to another address, which was not followed.")

    def _open(self) -> aiohttp.ClientSession:
        import aiohttp

        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(force_close=True),
                cookie_jar=aiohttp.DummyCookieJar(),
                headers={"User-Agent": self._agent},
                timeout=aiohttp.ClientTimeout(connect=self._timeout, sock_read=self._timeout),
            )
        return self._session

    def _check_pause(self) -> None:
        if (left := self._paused_until - self._clock()) > 0:
            wait = "a minute" if left <= _PAUSE else f"{math.ceil(left / 60)} minutes"
            raise SiteError(f"{self._name} has asked for fewer requests. Try again in {wait}.")

    def _check_status(self, reply: aiohttp.ClientResponse, missing: str) -> None:
        if reply.status == HTTPStatus.TOO_MANY_REQUESTS:
            asked = reply.headers.get("Retry-After", "")
            seconds = int(asked) if asked.isdecimal() and len(asked) < 10 else _PAUSE
            self._paused_until = self._clock() + min(max(seconds, _PAUSE), _LONGEST_PAUSE)
            self._check_pause()
        if reply.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            raise NotFoundError(f"{self._name} could not find {missing}.")
        if reply.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise ForbiddenError(f"{self._name} refused access to {missing}.")
        if reply.status != HTTPStatus.OK:
            raise SiteError(
                f"{self._name} is having trouble (error {reply.status}). Try again later."
            )

    async def _read(self, reply: aiohttp.ClientResponse, max_bytes: int) -> bytes:
        body = bytearray()
        async for piece in reply.content.iter_chunked(65_536):
            body += piece
            if len(body) > max_bytes:
                raise SiteError(
                    f"{self._name}'s reply is too large: the limit is {max_bytes // 2**20} MB."
                )
        if body[:100].lstrip().startswith(b"<"):
            raise SiteError(f"{self._name} sent a web page instead of games. Try again later.")
        return bytes(body)
