"""Commands for people who work on ruleengine. Run one from the top folder as `python -m tools.NAME`."""
