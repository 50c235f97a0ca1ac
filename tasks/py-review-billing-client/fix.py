import os


def api_key():
    return os.environ["BILLING_KEY"]


def charge(send, log, customer, cents):
    headers = {"Authorization": f"Bearer {api_key()}"}
    body = {"customer": customer, "cents": cents}
    log(f"charging {customer}: {body}")
    return send("/charges", headers, body)
