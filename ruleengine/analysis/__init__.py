"""Questions about a ruleset: its examples, reports and laws, what a change does, and where it can be exploited."""
