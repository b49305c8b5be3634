"""Reads what a person typed or pasted into a cell of a grid. Unlike an input, a cell may hold a formula."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ruleengine.diagnostics import Problems, RuleError, Source, an
from ruleengine.editing.edits import UNLISTED, Unlisted, Written, written
from ruleengine.loading.data import number_in
from ruleengine.loading.documents import read_document
from ruleengine.loading.typed import as_id
from ruleengine.model.rules import Rules
from ruleengine.model.types import INVALID, KEYWORDS, Type

_SPREADSHEET_ERROR = re.compile(r"#[A-ZÀ-Ý/0_]+[!?]|#N/A|#NV|Err:[0-9]{3}|#{3,}")
_BOOLEANS = {"true": "true", "yes": "true", "1": "true", "false": "false", "no": "false", "0": "false"}
_NUMBER = re.compile(r"([-+]?)([0-9][0-9.,'’\s]*?|[.,][0-9]+)([eE][-+]?[0-9]+)?\s*(%?)")
_EITHER = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")  # Thousands in some countries, and decimals in others.
_GROUPED = re.compile(r"([1-9][0-9]{0,2}([.,'’\s])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)[.,]([0-9]+))?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}.*|[0-9]{1,2}([./-])[0-9]{1,2}\1[0-9]{2,4}|[0-9]{1,2}-[A-Z][a-z]{2}")


def read_cell(rules: Rules, type: Type, text: str, decimal: str = ".") -> Written | Unlisted:
    """What to write for `text`, where a blank is UNLISTED. Loading judges whether the result fits.

    `decimal` is the decimal mark that the text is known to use, or "" if nothing tells. Raises RuleError for a
    spreadsheet's error value, a date, and a number that could be read in two ways.
    """
    if not text.strip():
        return UNLISTED
    if _SPREADSHEET_ERROR.fullmatch(text.strip()):
        raise RuleError.of("bad-cell", f"this holds the spreadsheet error `{text.strip()}`", help="mend its formula")
    return _value(rules, type, text if type.name == "text" else text.strip().removeprefix("="), decimal)


def decimal_mark(texts: Iterable[str]) -> str:
    """The decimal mark that the numbers among `texts` agree on, or "" if none tells or they disagree."""
    numbers = (match[2] for text in texts if (match := _NUMBER.fullmatch(text.strip())))
    telling = (re.fullmatch(r"[0-9]*([.,])[0-9]+", digits) for digits in numbers if not _EITHER.fullmatch(digits))
    marks = {match[1] for match in telling if match}
    return marks.pop() if len(marks) == 1 else ""


def _value(rules: Rules, type: Type, value: Written, decimal: str = ".") -> Written:
    if isinstance(value, list):
        return [_value(rules, type.item if type.parts else INVALID, item) for item in value]
    if isinstance(value, dict):
        return _entries(rules, type, value)
    if value is None or (type.optional and value.strip().lower() == "null"):
        return None
    if type.name in ("text", "invalid"):
        return value
    text = value.strip()
    if type.numeric:
        return _number(text, type, decimal)
    if type.name == "boolean":
        return _BOOLEANS.get(text.lower(), text)
    if type.of and _is_words(bare := text.removeprefix(f"{type.of}.")):
        return as_id(bare)
    if text in rules.constants or text == "inherited":
        return text
    if not text.startswith(("[", "{")) and type.parts:
        return _unbracketed(rules, type, text)
    return _bracketed(rules, type, text) if text.startswith(("[", "{")) else text


def _entries(rules: Rules, type: Type, entries: dict[str, Written]) -> Written:
    if type.name == "map":
        read = {str(_value(rules, type.key, key)): _value(rules, type.item, item) for key, item in entries.items()}
    else:
        fields = rules.kinds[type.of].fields if type.of else {}
        types = {"extends": type} | {name: declared.type for name, declared in fields.items()}
        read = {as_id(key): _value(rules, types.get(as_id(key), INVALID), item) for key, item in entries.items()}
    if len(read) < len(entries):
        raise RuleError.of("duplicate", "this has a key twice")
    return dict(read)


def _bracketed(rules: Rules, type: Type, text: str) -> Written:
    """A list, map or record. What YAML can't read as one is a formula, and so is a comprehension."""
    problems = Problems()
    try:
        node, _ = read_document(Source("", text), problems)
    except RuleError:
        return text
    if problems.errors or (" for " in text and not type.mentions("text") and '"' not in text):
        return text
    return _value(rules, type, written(node))


def _unbracketed(rules: Rules, type: Type, text: str) -> Written:
    """`slow, drain` is a set or list, and `fire: 20, cold: 10` a map."""
    parts = [part.strip() for part in re.split("[,;:]" if type.name == "map" else "[,;]", text)]
    if not all(_is_words(part) or number_in(part) is not None for part in parts if part):
        return text
    if type.innermost.numeric and re.search("[0-9],[0-9]", text):
        message = f"a comma in `{text}` could part two numbers or belong to one"
        raise RuleError.of("bad-cell", message, help="put a space after each comma, and write decimals with a point")
    if type.name == "map":
        return _bracketed(rules, type, "{" + text.replace(";", ",").replace(":", ": ") + "}")
    return _value(rules, type, [part for part in parts if part])


def _is_words(text: str) -> bool:
    """An id as people write it: `Battering Ram`."""
    words = text.split()
    return bool(re.fullmatch(r"\w[\w\s-]*", text)) and not {"if", "else"} <= set(words) and text not in KEYWORDS


def _number(text: str, type: Type, decimal: str) -> str:
    if _DATE.fullmatch(text):
        help = "a spreadsheet turns text such as `1/2` or `1.5` into a date: format the cell as a number, and retype it"
        raise RuleError.of("bad-cell", f"expected {an(type)}, but `{text}` is a date", help=help)
    if not (match := _NUMBER.fullmatch(text.replace("−", "-"))):
        return text
    sign, digits, exponent, percent = match.groups("")
    if (either := _EITHER.fullmatch(digits)) and either[1] != decimal:
        whole, fraction = digits.split(either[1])
        meanings = f"{whole}{fraction} or {whole}.{fraction}".rstrip("0").rstrip(".")
        help = f"write `{whole}{fraction}`, or `{digits}0` for the decimal"
        raise RuleError.of("bad-cell", f"`{text}` is ambiguous: it could mean {meanings}", help=help)
    if re.fullmatch(r"[0-9]*[.,]?[0-9]*", digits):
        digits = digits.replace(",", ".")
    elif grouped := _GROUPED.fullmatch(digits):
        digits = grouped[1].replace(grouped[2], "") + (f".{grouped[3]}" if grouped[3] else "")
    else:
        raise RuleError.of("bad-cell", f"`{text}` is not a number", help="write it as `1234.5`")
    return sign.strip("+") + digits + exponent + percent
