"""The same work written by hand, for the benchmarks to race against."""
