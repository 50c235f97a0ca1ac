def domestic_quote(parcel):
    volume = parcel["length"] * parcel["width"] * parcel["height"]
    weight = max(parcel["kilograms"], volume / parcel["divisor"])
    return round(weight * parcel["cents_per_kilogram"])


def export_quote(parcel, customs_cents):
    return domestic_quote(parcel) + customs_cents


def delivery_days(express):
    return 1 if express else 4
