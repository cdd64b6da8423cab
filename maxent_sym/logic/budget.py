"""Work is bounded by counting it, so that no verdict depends on the clock."""

from collections.abc import Iterator
from contextlib import contextmanager


class ExhaustedError(Exception):
    """The work would pass its budget."""


class UndefinedError(Exception):
    """A division by zero, the logarithm of a non-positive number, or conditions that clash."""


class Budget:
    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise ExhaustedError

    @contextmanager
    def share(self, steps: int) -> Iterator["Budget"]:
        """A budget of at most that much, paid for out of this one."""
        part = Budget(granted := min(steps, self.left))
        try:
            yield part
        finally:
            self.left -= granted - part.left
