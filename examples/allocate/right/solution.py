def allocate(cents, weights):
    """Splits an amount by weight. The cents left over go to the first shares."""
    shares = [cents * weight // sum(weights) for weight in weights]
    for index in range(cents - sum(shares)):
        shares[index] += 1
    return shares
