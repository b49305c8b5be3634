"""Plants faults in the bundled games, to measure how many an audit finds."""
