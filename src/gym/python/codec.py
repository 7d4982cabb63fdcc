"""Observations and actions, to and from the flat lists of float32 that the learner works on."""

import math
from collections.abc import Callable
from itertools import accumulate
from operator import methodcaller
from typing import Any, NamedTuple

import numpy as np
from gymnasium import Space, spaces
from numpy.typing import NDArray

from . import UnfitError

Numbers = NDArray[np.float32]


class Codec(NamedTuple):
    width: int
    is_finite: bool
    flatten: Callable[[Any], Numbers]
    restore: Callable[[Numbers], Any]


def observation_codec(space: Space[Any], place: str = "the observation") -> Codec:
    if isinstance(space, spaces.Dict):
        keys = list(space.spaces)
        return joined(space, keys, place, lambda parts: dict(zip(keys, parts, strict=True)))
    if isinstance(space, spaces.Tuple):
        return joined(space, list(range(len(space))), place, tuple)
    if not isinstance(space, spaces.Box | spaces.Discrete | spaces.MultiDiscrete | spaces.MultiBinary):
        raise UnfitError(f"{place} is a {space}; it must be a Box, a Discrete, or a Dict or Tuple of them")
    shape, dtype = space.shape or (), space.dtype
    width = math.prod(shape)

    def flatten(value: Any) -> Numbers:
        numbers = np.asarray(value, np.float32)
        if numbers.size != width:
            raise UnfitError(f"{place} has {numbers.size} numbers, but its space, {space}, has {width}")
        return numbers if numbers.ndim == 1 else numbers.ravel()

    if isinstance(space, spaces.Discrete):
        return Codec(1, True, flatten, lambda numbers: int(numbers[0]))
    is_finite = not isinstance(space, spaces.Box)
    # Beside a quick simulator, even a needless call into NumPy shows.
    if len(shape) == 1:
        return Codec(width, is_finite, flatten, methodcaller("astype", dtype))
    return Codec(width, is_finite, flatten, lambda numbers: numbers.astype(dtype).reshape(shape))


def joined(space: Any, keys: list[Any], place: str, collect: Callable[[list[Any]], Any]) -> Codec:
    parts = {key: observation_codec(space[key], f"{place}[{key!r}]") for key in keys}
    starts = [0, *accumulate(part.width for part in parts.values())]
    spans = [(part.restore, slice(*starts[index : index + 2])) for index, part in enumerate(parts.values())]
    return Codec(
        starts[-1],
        all(part.is_finite for part in parts.values()),
        lambda value: np.concatenate([part.flatten(value[key]) for key, part in parts.items()]),
        lambda numbers: collect([restore(numbers[span]) for restore, span in spans]),
    )


def action_codec(space: Space[Any]) -> tuple[Codec, dict[str, Any]]:
    """The codec, and the space as Rust's `ActionSpace` reads it."""
    if isinstance(space, spaces.Discrete):
        start = int(space.start)
        codec = Codec(
            1,
            True,
            lambda action: (np.ravel(action) - start).astype(np.float32),
            lambda numbers: int(numbers[0]) + start,
        )
        return codec, {"discrete": int(space.n)}
    if not isinstance(space, spaces.Box) or not np.issubdtype(space.dtype, np.floating):
        raise UnfitError(f"the action space is {space}; it must be a Discrete, or a Box of real numbers")
    low, high = space.low.astype(np.float32), space.high.astype(np.float32)
    if not np.isfinite([low, high]).all():
        raise UnfitError(f"the action space is {space}; its bounds must be finite")
    # Rounding to float32 must not move a bound outwards, or an action could fall outside the space.
    low = np.where(low < space.low, np.nextafter(low, high), low)
    high = np.where(high > space.high, np.nextafter(high, low), high)
    bounds = [{"start": float(a), "end": float(b)} for a, b in zip(low.flat, high.flat, strict=True)]
    return observation_codec(space, "the action"), {"continuous": bounds}
