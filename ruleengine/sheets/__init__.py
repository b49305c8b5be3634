"""Spreadsheets: a ruleset's grids as a workbook or CSV files, and the way back."""
