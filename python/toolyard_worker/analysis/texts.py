"""Makes the texts that code gives fit to be stored."""


def storable(text: str) -> str:
    """The database takes neither NUL nor half of a surrogate pair."""
    return text.replace("\0", " ").encode(errors="replace").decode().strip()


def cut(text: str, length: int) -> str:
    """Counts in UTF-16 units, so that the service's own cut of a name splits no character."""
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", errors="ignore")
