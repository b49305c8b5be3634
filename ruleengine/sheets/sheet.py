"""A sheet as it was read, whatever file it came from."""

from __future__ import annotations

from typing import NamedTuple

from ruleengine.sheets.snapshots import Snapshot


class Sheet(NamedTuple):
    """`prefix` starts the address of a cell. `decimal` is the decimal mark of its numbers, or "" if that is unknown.

    `faults` says why a cell, by its row and column from 0, can't be read.
    """

    title: str
    prefix: str
    rows: list[list[str]]
    decimal: str
    faults: dict[tuple[int, int], str]

    def address(self, row: int, column: int) -> str:
        """`Unit!C7`"""
        return f"{self.prefix}{column_letters(column)}{row + 1}"


class Book(NamedTuple):
    """`snapshot` is None if the sheets were not made by `export`."""

    name: str
    sheets: list[Sheet]
    snapshot: Snapshot | None


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
