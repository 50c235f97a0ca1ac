"""The driver that runs inside the sandbox. Imports cost time on every run, so most are lazy."""
