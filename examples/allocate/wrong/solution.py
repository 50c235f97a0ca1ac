def allocate(cents, weights):
    return [round(cents * weight / sum(weights)) for weight in weights]
