"""Charts, in Altair. A user's text goes only into data and titles, never into a field's name."""
