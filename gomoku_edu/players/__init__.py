"""Controllers: the things that choose moves."""
