"""The web page and its JSON endpoint. Needs the `web` extra."""
