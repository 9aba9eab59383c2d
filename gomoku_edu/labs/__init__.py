"""What the three labs work out, as plain data. `drawing/` and `widgets/` show it."""
