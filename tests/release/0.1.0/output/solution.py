def triangle(n):
    if n < 0:
        raise ValueError("negative")
    return n * (n + 1) // 2

