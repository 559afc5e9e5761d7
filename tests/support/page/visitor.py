"""The requests that the drop page makes, without a browser."""

import requests


class Visitor:
    def __init__(self, link, secret="a" * 32):
        self.page, _, self.token = link.strip().partition("#")
        self.secret = secret

    def ask(self, action, headers=None, **fields):
        fields = {"link": self.token, "visitor": self.secret} | fields
        return requests.post(f"{self.page}api/{action}", json=fields, headers=headers, timeout=60)

    def form(self, name, size):
        return self.ask("sign", files=[{"name": name, "size": size}]).json()["uploads"][0]

    def post(self, form, data, headers=None, **changes):
        fields, url = form["fields"] | changes, self.page + form["url"]
        return requests.post(url, fields, files={"file": data}, headers=headers, timeout=60)

    def drop(self, files):
        wanted = [{"name": name, "size": len(data)} for name, data in files.items()]
        forms = self.ask("sign", files=wanted).json()["uploads"]
        for form, data in zip(forms, files.values(), strict=True):
            assert self.post(form, data).status_code == 204
        return [form["id"] for form in forms]
