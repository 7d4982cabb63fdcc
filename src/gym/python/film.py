"""Frames of an environment, saved as an animation or as a sheet."""

import math
import sys
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from PIL import Image, ImageDraw

from . import UnfitError

MAX_FRAMES = 200
MAX_SIDE = 480
SHEET_FRAMES, SHEET_COLUMNS = 12, 4
SHORTEST_DELAY_MS = 20  # Browsers slow down a GIF that asks for less.


class Film:
    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        if "rgb_array" not in env.metadata.get("render_modes", []):
            raise UnfitError("the environment cannot be filmed: it has no render mode 'rgb_array'")
        env.unwrapped.render_mode = "rgb_array"
        self.env = env
        self.frames: list[Image.Image] = []
        self.steps = 0
        self.stride = 1

    def shoot(self) -> None:
        if self.steps % self.stride == 0:
            self.frames.append(self.render())
        if len(self.frames) > MAX_FRAMES + 1:
            self.frames, self.stride = self.frames[::2], 2 * self.stride
        self.steps += 1

    def render(self) -> Image.Image:
        try:
            frame = Image.fromarray(np.array(self.env.render()))
        except Exception as error:
            if "mujoco" in sys.modules:
                error.add_note("Without a display, MuJoCo needs MUJOCO_GL=egl or MUJOCO_GL=osmesa.")
            raise
        frame.thumbnail((MAX_SIDE, MAX_SIDE))
        ImageDraw.Draw(frame).text((8, 6), f"step {self.steps}", font_size=18, stroke_width=2, stroke_fill=0)
        return frame

    def save(self, path: Path) -> None:
        if not self.frames:
            raise UnfitError("nothing was filmed: the environment was neither reset nor stepped")
        if path.suffix.lower() not in (".gif", ".png"):
            raise UnfitError(f"cannot write {path}: the name of a film must end in .gif or .png")
        try:
            if path.suffix.lower() == ".png":
                self.sheet().save(path)
            else:
                delay = max(
                    SHORTEST_DELAY_MS, 1000 * self.stride / (self.env.metadata.get("render_fps") or 25)
                )
                self.frames[0].save(
                    path, save_all=True, append_images=self.frames[1:], duration=delay, loop=0
                )
        except OSError as error:
            raise UnfitError(f"cannot write {path}: {error.strerror or error}") from error

    def sheet(self) -> Image.Image:
        count = min(SHEET_FRAMES, len(self.frames))
        width, height = self.frames[0].size
        sheet = Image.new("RGB", (width * SHEET_COLUMNS, height * math.ceil(count / SHEET_COLUMNS)), "white")
        for place, index in enumerate(np.linspace(0, len(self.frames) - 1, count)):
            row, column = divmod(place, SHEET_COLUMNS)
            sheet.paste(self.frames[round(index)], (column * width, row * height))
        return sheet
