import datetime
import sys
from pathlib import Path

import openpyxl
import pytest


@pytest.fixture
def book(changed, cli):
    cli("export", "game", "--to", "xlsx", "-o", "game.xlsx")
    return openpyxl.load_workbook("game.xlsx")


def test_a_sheet_for_each_kind_and_table_with_drop_downs(book):
    assert {"Class", "Unit", "counter", "constants"} <= set(book.sheetnames)
    [drop_down] = [each for each in book["Unit"].data_validations.dataValidation if "C2" in each.sqref]
    assert drop_down.type == "list" and "Class" in drop_down.formula1
    assert (book["Unit"]["D4"].value, book["counter"]["C2"].value) == (12.5, 1.5)
    assert (book["Unit"]["F3"].value, book["Unit"]["F3"].data_type) == ("=1+1", "s")


def test_percentages_and_the_noise_of_a_spreadsheets_sums(book, cli, changed):
    book["counter"]["C2"], book["Unit"]["D4"] = 1.75, 0.1 + 0.2
    book.save("game.xlsx")
    cli("import", "game", "game.xlsx")
    assert changed() == ["war_horse: {class: horse, attack: 0.3, armour: 3}", "foot: {horse: 175%}"]


@pytest.mark.parametrize(
    ("value", "says"),
    [("#DIV/0!", "spreadsheet error"), ("=D2*2", "not been calculated"), (datetime.date(2026, 5, 1), "is a date")],
)
def test_a_bad_cell_has_its_address(book, cli, changed, value, says):
    book["Unit"]["D4"] = value
    book.save("game.xlsx")
    error = cli("import", "game", "game.xlsx", exits=1).stderr
    assert "error[bad-cell]: Unit!D4" in error and says in error and changed() == []


def test_a_workbook_saved_again_by_libreoffice(changed, cli):
    """It is this game's export, with `=D2*2` in Unit!D4, after LibreOffice 7.4's `soffice --convert-to xlsx`."""
    assert "warning" not in cli("import", "game", Path(__file__).with_name("libreoffice.xlsx")).output
    assert changed() == ["war_horse: {class: horse, attack: 20, armour: 3}"]


def test_a_damaged_workbook(book, cli, write):
    cut = write("cut.xlsx", Path("game.xlsx").read_bytes()[:2000])
    assert "error[bad-sheet]" in cli("import", "game", cut, exits=1).stderr


def test_a_missing_extra_names_its_install_command(changed, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    assert '".[xlsx]"' in cli("export", "game", "--to", "xlsx", "-o", "game.xlsx", exits=1).stderr
