"""One module a subject, each with a `run()` that yields Figures. `python -m tools.benchmarks` runs them."""
