def double(n):
    print(n)
    return 2 * n if n < 10 else 0
