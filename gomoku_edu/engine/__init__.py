"""The tuned search, one technique to a file."""
