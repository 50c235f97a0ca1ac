"""Trusted helpers. Each has `answer(request)`, and is reached through `Judge::run_tool`."""
