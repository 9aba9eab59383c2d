"""The tuned search, one technique to a file. docs/architecture.md has a reading order."""
