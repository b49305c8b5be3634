"""Reads a workbook's cells as the text that a person would type for them."""

from __future__ import annotations

import re
import warnings
from base64 import b64decode
from contextlib import closing, suppress
from datetime import date, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ruleengine.diagnostics import RuleError
from ruleengine.semantics.limits import NODES, RULESET_BYTES
from ruleengine.semantics.spelling import spell
from ruleengine.sheets.safe_cells import load_openpyxl
from ruleengine.sheets.sheet import Book, Sheet
from ruleengine.sheets.snapshots import Snapshot
from ruleengine.sheets.workbook_writing import DIGITS, GUIDE, SNAPSHOT

_MOST_BYTES = 32 * RULESET_BYTES  # A cell takes some tens of bytes of XML.


def read_workbook(path: Path) -> Book:
    load = load_openpyxl().load_workbook
    try:
        with ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MOST_BYTES:
                raise RuleError.of("limit", f"`{path}` unpacks past the limit of {_MOST_BYTES >> 20:,} MB")
        with (
            warnings.catch_warnings(action="ignore"),  # They are about styles and extensions that it would not save.
            closing(load(path, read_only=True, data_only=True)) as values,
            closing(load(path, read_only=True)) as formulas,
        ):
            sheets = {each.title: _sheet(each, formulas[each.title]) for each in values.worksheets}
    except RuleError:
        raise
    except OSError as error:
        raise RuleError.of("no-file", f"can't read `{path}`: {error.strerror or error}") from None
    except Exception as error:  # openpyxl lets out whatever its zip and XML readers raise.
        help = "save it again as an Excel workbook (.xlsx), with no password"
        raise RuleError.of("bad-sheet", f"`{path}` is not a workbook that can be read: {error}", help=help) from None
    sheets.pop(GUIDE, None)
    snapshot = None
    if record := sheets.pop(SNAPSHOT, None):
        text = ""
        with suppress(ValueError):
            text = b64decode("".join(row[0] for row in record.rows if row)).decode()
        snapshot = Snapshot.read(text, f"{path}!{SNAPSHOT}")
    return Book(str(path), list(sheets.values()), snapshot)


def _sheet(values: Any, formulas: Any) -> Sheet:
    values.reset_dimensions()  # Some programs state the wrong size.
    rows, empty, count = [], set(), 0
    for number, cells in enumerate(values.iter_rows()):
        if (count := count + len(cells) + 1) > NODES:
            raise RuleError.of("limit", f"the sheet `{values.title}` is past the limit of {NODES:,} cells")
        rows.append([_text(cell) for cell in cells])
        empty |= {(number, at) for at, cell in enumerate(cells) if cell.value is None and cell.data_type == "n"}
    faults = {}
    if empty:
        formulas.reset_dimensions()
        for number, cells in enumerate(formulas.iter_rows()):
            for at in (at for at, cell in enumerate(cells) if cell.data_type == "f" and (number, at) in empty):
                faults[number, at] = "this formula has not been calculated"
    return Sheet(values.title, f"{values.title}!", rows, ".", faults)


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, timedelta | time):
        return str(value)
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    if not isinstance(value, int | float) or isinstance(value, bool):
        return "" if value is None else spell(value)
    if "%" in re.sub(r'"[^"]*"|[\\_*].', "", cell.number_format):
        return f"{Decimal(f'{value:.{DIGITS}g}').scaleb(2):f}%"
    return spell(float(f"{value:.{DIGITS}g}"))
