"""Observations and actions, to and from the flat lists of float32 that the learner works on."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
from gymnasium import Space, spaces
from numpy import ndarray
from numpy.typing import NDArray

from . import UnfitError

Numbers = NDArray[np.float32]


@dataclass(frozen=True)
class Codec:
    width: int
    is_finite: bool
    write: Callable[[Any, Numbers], None]
    # What it returns shares no memory with the numbers.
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
    flat = (width,)

    # Beside a quick simulator, even a needless call into NumPy shows.
    def write(value: Any, numbers: Numbers) -> None:
        if type(value) is not ndarray or value.shape != flat:
            value = np.asarray(value, np.float32).ravel()
            if value.size != width:
                raise UnfitError(f"{place} has {value.size} numbers, but its space, {space}, has {width}")
        numbers[...] = value

    if isinstance(space, spaces.Discrete):
        return Codec(1, True, write, lambda numbers: int(numbers[0]))
    is_finite = not isinstance(space, spaces.Box)
    if shape == flat and dtype == np.float32:
        return Codec(width, is_finite, write, ndarray.copy)
    if shape == flat:
        return Codec(width, is_finite, write, lambda numbers: numbers.astype(dtype))
    return Codec(width, is_finite, write, lambda numbers: numbers.astype(dtype).reshape(shape))


def joined(space: Any, keys: list[Any], place: str, collect: Callable[[list[Any]], Any]) -> Codec:
    parts = {key: observation_codec(space[key], f"{place}[{key!r}]") for key in keys}
    starts = [0, *accumulate(part.width for part in parts.values())]
    spans = [(key, parts[key], slice(*starts[index : index + 2])) for index, key in enumerate(keys)]

    def write(value: Any, numbers: Numbers) -> None:
        for key, part, span in spans:
            part.write(value[key], numbers[span])

    return Codec(
        starts[-1],
        all(part.is_finite for part in parts.values()),
        write,
        lambda numbers: collect([part.restore(numbers[span]) for _, part, span in spans]),
    )


def action_codec(space: Space[Any]) -> tuple[Codec, dict[str, Any]]:
    """The codec, and the space as Rust's `ActionSpace` reads it."""
    if isinstance(space, spaces.Discrete):
        start, write = int(space.start), observation_codec(space, "the action").write
        codec = Codec(
            1,
            True,
            lambda action, numbers: write(np.ravel(action) - start, numbers),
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
