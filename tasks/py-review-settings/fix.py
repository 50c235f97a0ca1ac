DEFAULTS = {"retries": 3, "timeout": 30, "verbose": True}


def load_settings(overrides):
    """The defaults, with each override that is not None in its place."""
    settings = dict(DEFAULTS)
    for name, value in overrides.items():
        if name not in DEFAULTS:
            raise KeyError(name)
        if value is not None:
            settings[name] = value
    return settings
