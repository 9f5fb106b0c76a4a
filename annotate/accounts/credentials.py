"""Making and hashing the secrets in links and tokens. The database holds only their hashes."""

import hashlib
import secrets


def new_secret() -> str:
    return secrets.token_hex(20)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
