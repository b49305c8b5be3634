"""What programs use: loaded rulesets and their pipelines."""
