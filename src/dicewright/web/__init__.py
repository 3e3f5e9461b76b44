"""`serve`: tables in a browser. The page holds no rules, and draws what it is sent."""
