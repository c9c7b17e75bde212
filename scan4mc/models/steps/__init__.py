"""The steps that a Pipeline is made of, each compiled and checked."""
