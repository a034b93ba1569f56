"""Defines the shapes that drawings are made of. Lengths are points; x and y run right and down."""

from typing import NamedTuple

from PIL.Image import Image

Point = tuple[float, float]

OUTLINE_WIDTH = 0.8


class Stroke(NamedTuple):
    points: tuple[Point, ...]
    color: str
    width: float
    dash: tuple[float, ...] = ()


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str


class Polygon(NamedTuple):
    points: tuple[Point, ...]
    fill: str
    outline: str


class Dot(NamedTuple):
    x: float
    y: float
    radius: float
    fill: str
    outline: str


class Picture(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    image: Image


Shape = Stroke | Box | Polygon | Dot | Picture
