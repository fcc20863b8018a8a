"""`graphmem ui`."""

import threading
from typing import Annotated

import typer

from graphmem.cli.options import AsJson
from graphmem.cli.output import print_json, say
from graphmem.errors import GraphMemError


def ui(
    namespace: Annotated[
        str | None, typer.Option("--namespace", "-n", envvar="GRAPHMEM_NAMESPACE", help="Open this one.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 0,
    read_only: Annotated[bool, typer.Option("--read-only", help="Only look.")] = False,
    open_page: Annotated[bool, typer.Option("--open/--no-open", help="Open it in your web browser.")] = True,
    as_json: AsJson = False,
) -> None:
    """Open a page on which to see, mend and erase what is remembered."""
    import webbrowser

    try:
        from graphmem.server.ui.alone import run
    except ModuleNotFoundError as error:
        raise GraphMemError(f"The page needs {error.name}: pip install 'graphmem[server]'") from None

    def announce(url: str) -> None:
        if as_json:
            print_json({"url": url}, indent=None)
        else:
            say(f"This address logs you in, once:\n  {url}\nCtrl-C stops the page.")
        if open_page:
            # A browser in the terminal would otherwise keep the page from starting.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    run(port, namespace, read_only, announce)
