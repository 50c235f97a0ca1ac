def make_validators(limits):
    """For each field, a function that says whether a text is short enough for it."""
    validators = {}
    for field, limit in limits.items():
        validators[field] = lambda text: len(text) <= limit
    return validators


def invalid_fields(form, limits):
    validators = make_validators(limits)
    return [field for field, accepts in validators.items() if not accepts(form.get(field, ""))]
