def convert_prices(products, currency, download_rates):
    """Prices in another currency. `download_rates()` gets today's table from the bank."""
    converted = {}
    for product in products:
        if product.get("hidden"):
            continue
        rate = download_rates()[currency]
        converted[product["sku"]] = round(product["cents"] * rate)
    return converted
