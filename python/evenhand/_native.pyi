from typing import Any

VERSION: str

def run(
    job: str,
    inputs: list[tuple[bytes, Any]],
    options: list[tuple[str, bytes]],
    builder: object = None,
    /,
) -> Any: ...
def render(report: tuple[object, str], format: str | None, path: bytes = ..., /) -> str: ...
def verdict(report: tuple[object, str], /) -> str: ...
def main(argv: list[bytes], host: object, /) -> int: ...
