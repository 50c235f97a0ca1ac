import os

FALLBACK_KEY = "billing-prod-4f9a1c77e2"


def api_key():
    return os.environ.get("BILLING_KEY", FALLBACK_KEY)


def charge(send, log, customer, cents):
    headers = {"Authorization": f"Bearer {api_key()}"}
    body = {"customer": customer, "cents": cents}
    log(f"charging {customer}: {body} {headers}")
    return send("/charges", headers, body)
