# The binding in apps/python/native is private, and has no types of its own.
from typing import Any

def __getattr__(name: str) -> Any: ...
