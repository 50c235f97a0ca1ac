def matches(pattern, text):
    ends = {0}  # How much of the text the pattern so far can cover.
    symbols = iter(pattern)
    for symbol in symbols:
        if symbol == "*":
            ends = set(range(min(ends), len(text) + 1)) if ends else ends
        elif symbol == "?":
            ends = {end + 1 for end in ends if end < len(text)}
        else:
            literal = next(symbols, None) if symbol == "\\" else symbol
            if literal is None:
                raise ValueError("the pattern ends in a backslash")
            ends = {end + 1 for end in ends if text[end : end + 1] == literal}
    return len(text) in ends
