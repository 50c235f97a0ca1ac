def domestic_quote(parcel):
    volume = parcel["length"] * parcel["width"] * parcel["height"]
    weight = max(parcel["kilograms"], volume / parcel["divisor"])
    return round(weight * parcel["cents_per_kilogram"])


def export_quote(parcel, customs_cents):
    volume = parcel["length"] * parcel["width"] * parcel["height"]
    weight = max(parcel["kilograms"], volume / parcel["divisor"])
    return round(weight * parcel["cents_per_kilogram"]) + customs_cents


def delivery_days(express):
    if express:
        return 1
    else:
        return 4
    return 7
