"""Refusing at once the work that would not be done in time.

Requests share the model equally, so a newcomer slows everyone who is already running. It is admitted only
if it, and each of them, still ends by its own deadline. Room is kept for a route that was refused and has
nothing running, or a tool that reranks in bulk would lock the page's users out.
"""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from starlette.exceptions import HTTPException

MAX_LONG_REQUESTS = 2
"""Each takes an equal share for minutes; more would leave too little for the budgeted ones."""
MAX_SLOWDOWN = 4
FIRST_SLOWDOWN = 1.6
"""Until requests have ended, the only speed known is that of an idle server."""
RETURN_SECONDS = 5
"""How long after its Retry-After a refused route's room is kept."""
_WAYS_OUT = (
    "Lower the budget, send less text, narrow the keywords, ask for an earlier page, "
    "or ask for an exhaustive search and wait for it."
)


@dataclass(eq=False)
class Ticket:
    cost: float
    """The seconds that it would take on an idle server."""
    due: float
    route: str
    served: float = 0
    """The seconds of the whole server that it has had."""


class Admission:
    def __init__(self, deadline: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.deadline = deadline
        self._clock = clock
        self._lock = threading.Lock()
        self._running: list[Ticket] = []
        self._kept: dict[str, tuple[float, float]] = {}
        """For each route that waits: the cost that was refused, and until when it has room."""
        self._updated = clock()
        self._shared = -math.inf
        """When several requests last ran together."""
        self._slowdown = FIRST_SLOWDOWN
        """Measured cost over predicted cost, lately: indexing and other programs take processor time too."""

    def check_possible(self, idle_cost: float) -> None:
        """Clients retry a 429, so work that no wait would help gets another status."""
        if idle_cost > self.deadline:
            raise HTTPException(
                422,
                f"This request needs about {idle_cost:.0f} s, over the limit of {self.deadline:g} s. "
                + _WAYS_OUT,
            )

    def check_in_time(self, arrived: float) -> None:
        """For a request that is running. If it has had the server to itself, a retry would not help."""
        if self._clock() <= arrived + self.deadline:
            return
        stopped = f"The search was stopped at the limit of {self.deadline:g} s"
        if self.running > 1 or self._shared >= arrived:
            raise HTTPException(429, f"{stopped}: the server is busy.", {"Retry-After": str(RETURN_SECONDS)})
        raise HTTPException(422, f"{stopped}. {_WAYS_OUT}")

    @property
    def running(self) -> int:
        return len(self._running)

    def admit(self, cost: float, arrived: float, route: str, *, exhaustive: bool = False) -> Ticket:
        """An exhaustive request has no deadline of its own, but may not make another miss theirs."""
        with self._lock:
            now = self._advance()
            ticket = Ticket(cost, math.inf if exhaustive else arrived + self.deadline, route)
            if (cost > self.deadline and not exhaustive) or (self._running and not self._fits(ticket, now)):
                wait = min(
                    (self._ends_in(other, self._running) for other in self._running), default=RETURN_SECONDS
                )
                if (
                    not exhaustive
                    and cost <= self.deadline
                    and all(other.route != route for other in self._running)
                ):
                    # A search's first step is small, and must not shrink the room kept for its next.
                    kept, until = self._kept.get(route, (0, 0))
                    room = max(cost, kept if now < until else 0)
                    self._kept[route] = room, now + min(wait, self.deadline) + RETURN_SECONDS
                raise HTTPException(
                    429,
                    f"The server is busy: with this request, work would end later than {self.deadline:g} s.",
                    {"Retry-After": str(min(math.ceil(wait), 60) or 1)},
                )
            if (
                route in self._kept and cost >= self._kept[route][0] / 2
            ):  # not just a request's first, small step
                del self._kept[route]
            self._running.append(ticket)
            return ticket

    def release(self, ticket: Ticket) -> None:
        with self._lock:
            self._advance()
            self._running.remove(ticket)
            # Cached or cancelled work is quick, but the next request may be neither: never count on speed.
            measured = min(max(ticket.served / max(ticket.cost, 1e-3), 1), MAX_SLOWDOWN)
            self._slowdown += (measured - self._slowdown) * min(ticket.cost / 10, 0.5)

    def _advance(self) -> float:
        now = self._clock()
        for ticket in self._running:
            ticket.served += (now - self._updated) / len(self._running)
        self._updated = now
        if len(self._running) > 1:
            self._shared = now
        return now

    def _fits(self, ticket: Ticket, now: float) -> bool:
        # A route that waits itself gives way to no other, or two could each wait for the other.
        waiting = {route: cost for route, (cost, until) in self._kept.items() if now < until}
        others = {} if ticket.route in waiting else waiting
        expected = [Ticket(cost, now + self.deadline, route) for route, cost in others.items()]
        together = [*self._running, *expected, ticket]
        long = [t for t in together if t.cost > self.deadline]
        return len(long) <= MAX_LONG_REQUESTS and all(
            now + self._ends_in(t, together) <= t.due for t in together
        )

    def _ends_in(self, ticket: Ticket, together: list[Ticket]) -> float:
        """Until it ends, each of the others gets as much as it does, or ends first."""
        return sum(min(self._left(ticket), self._left(other)) for other in together)

    def _left(self, ticket: Ticket) -> float:
        # One that has outrun its estimate still takes its share.
        return max(ticket.cost * self._slowdown - ticket.served, ticket.cost / 10)
