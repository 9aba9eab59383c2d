"""The tuned search, one technique to a file. docs/engine.md is the guided tour."""
