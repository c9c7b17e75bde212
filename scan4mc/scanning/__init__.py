"""The scan: what is done to a chunk, and how chunks are run."""
