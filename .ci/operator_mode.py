"""The JWTs with which a NATS server in operator mode, and one user of it, are set up."""

import base64
import binascii
import json
import os
import subprocess
from pathlib import Path
from typing import Any

# PKCS #8, up to the 32 bytes of an Ed25519 seed.
KEY_START = bytes.fromhex("302e020100300506032b657004220420")
UNLIMITED = {"subs": -1, "data": -1, "payload": -1}


def nkey(raw: bytes) -> str:
    return base64.b32encode(raw + binascii.crc_hqx(raw, 0).to_bytes(2, "little")).decode().rstrip("=")


def url_safe(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


class Key:
    """The first letter of its public name says whether it is an operator's, an account's or a user's."""

    def __init__(self, folder: Path, letter: str) -> None:
        seed, role = os.urandom(32), ord(letter) - ord("A")
        self.file = folder / f"{os.urandom(4).hex()}.der"
        self.file.write_bytes(KEY_START + seed)
        public = subprocess.check_output(["openssl", "pkey", "-in", self.file, "-pubout", "-outform", "DER"])
        self.public = nkey(bytes([role << 3]) + public[-32:])
        self.seed = nkey(((ord("S") - ord("A")) << 11 | role << 6).to_bytes(2, "big") + seed)

    def vouch(self, subject: "Key", kind: str, **claims: Any) -> str:
        payload = {"iss": self.public, "sub": subject.public, "nats": {"type": kind, "version": 2, **claims}}
        text = ".".join(url_safe(json.dumps(it).encode()) for it in [{"typ": "JWT", "alg": "ed25519-nkey"}, payload])
        unsigned = self.file.with_suffix(".txt")
        unsigned.write_text(text)
        signature = subprocess.check_output(["openssl", "pkeyutl", "-sign", "-rawin", "-inkey", self.file, "-in", unsigned])
        return f"{text}.{url_safe(signature)}"


def write_setup(folder: Path) -> str:
    """Writes server.conf, user.creds, and stranger.creds of an account that the server lacks. Gives the user's seed."""
    operator, system, account, stranger, user = (Key(folder, letter) for letter in "OAAAU")
    limits = UNLIMITED | {"conn": -1, "mem_storage": -1, "streams": -1, "consumer": -1}
    accounts = {system.public: operator.vouch(system, "account"), account.public: operator.vouch(account, "account", limits=limits)}
    config = {"operator": operator.vouch(operator, "operator"), "system_account": system.public}
    (folder / "server.conf").write_text(json.dumps(config | {"resolver": "MEMORY", "resolver_preload": accounts}, indent=1))
    for name, issuer in [("user", account), ("stranger", stranger)]:
        parts = {"NATS USER JWT": issuer.vouch(user, "user", **UNLIMITED), "USER NKEY SEED": user.seed}
        blocks = (f"-----BEGIN {label}-----\n{text}\n------END {label}------\n" for label, text in parts.items())
        (folder / f"{name}.creds").write_text("\n".join(blocks))
    return user.seed
