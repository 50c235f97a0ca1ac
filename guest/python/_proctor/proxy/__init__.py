"""Lets two Python processes use each other's objects. docs/sealing.md has the design."""
