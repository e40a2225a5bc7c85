"""Short ids that a person can type. They are random, so that two gardens' records can be merged."""

import os


def new_id(prefix: str, length: int = 8) -> str:
    return prefix + os.urandom(length).hex()[:length]
