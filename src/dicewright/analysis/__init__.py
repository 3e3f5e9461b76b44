"""Measure feedback, and compare rule sets."""
