"""The line above an answer that says how its data was read."""

from checker.instance import Instance


def what_was_read(instance: Instance) -> list[str]:
    """An instance file has only one reading, and gets no line."""
    return [f"Read {instance.origin}."] if instance.origin else []
