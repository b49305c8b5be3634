"""The compiled file and its digest. docs/compiled.md describes the format, which never changes under its number."""
