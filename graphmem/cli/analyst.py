"""Commands for analysts: Cypher, Neo4j Browser, plots and GraphML."""

import os
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from graphmem.cli import output
from graphmem.cli.options import AsJson, AsOf, IncludeArchived, IncludeHistory, Namespace, open_memory
from graphmem.errors import GraphMemError, InvalidInputError, ServerError

_PLOT_ARGUMENTS = {"timeline": ("SUBJECT", "PREDICATE"), "curve": ("ID",), "strength": ()}
_NAMESPACES_LISTED = 10


def query(
    statement: Annotated[
        str | None, typer.Argument(metavar="[NAME|FILE|TEXT]", help="Leave it out to list the library.")
    ] = None,
    param: Annotated[
        list[str] | None, typer.Option("--param", "-p", metavar="KEY=VALUE", help="May be repeated.")
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Let it change the database.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Run a query of the library, a .cypher file or a Cypher statement. It is read-only unless --write."""
    from graphmem.analysis.library import find_query
    from graphmem.analysis.results import cells, csv_text

    if as_csv and as_json:
        raise InvalidInputError("Give --csv or --json, not both.")
    if statement is None:
        return _list_library(as_json)
    found, given = find_query(statement), _parameters(param or [])
    namespace = given.pop("namespace", namespace)
    arguments = found.arguments(given)
    with open_memory(namespace) as memory:
        result = memory.cypher(found.text, arguments, write=write)
    if as_json:
        return output.print_json(result.rows)
    if as_csv:
        return output.print_csv(csv_text(result))
    return output.table(result.columns, cells(result), empty="No rows.")


def _parameters(pairs: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not (key and equals):
            raise InvalidInputError(f"--param takes KEY=VALUE, such as name=Ana; got {pair!r}.")
        if key in found:
            raise InvalidInputError(f"--param has {key!r} twice. Give each key once.")
        found[key] = value
    return found


def _list_library(as_json: bool) -> None:
    from graphmem.analysis.library import library

    queries = library().values()
    if as_json:
        return output.print_json(list(queries))
    rows = ((each.name, each.title, " ".join(map(str, each.parameters))) for each in queries)
    return output.table(("query", "what it answers", "parameters"), rows)


def browser(
    open_page: Annotated[bool, typer.Option("--open/--no-open", help="Open it in your web browser.")] = True,
    show_password: Annotated[
        bool, typer.Option("--show-password", help="Print the password even to a file or a pipe.")
    ] = False,
    favourites: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Only write the library as a zip for any Browser.")
    ] = None,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Open Neo4j Browser on the local server, and say how to log in."""
    import webbrowser

    from graphmem.analysis.examples import examples_from
    from graphmem.analysis.favourites import write_favourites
    from graphmem.analysis.first_visit import browser_link, filled_namespaces, is_empty
    from graphmem.local import LocalServer

    local = LocalServer()
    running = local.status().address
    if favourites:
        write_favourites(
            favourites, namespace, _examples(namespace, bool(running or os.environ.get("NEO4J_URI")))
        )
        text = f"Wrote {favourites}. Drop it on Browser's page to add the queries to its favourites."
        return output.show({"favourites": str(favourites)}, text, as_json)

    if os.environ.get("NEO4J_URI") not in (None, "", running and running.uri):
        raise ServerError(
            "NEO4J_URI names a server of your own, so the local one does not hold your memory. Open that "
            "server's Browser, usually on port 7474; `graphmem browser --favourites FILE` writes the queries "
            "for it. Or unset NEO4J_URI."
        )
    address = local.start(renew=True)
    favourites = local.home / "favourites.zip"
    with open_memory(namespace) as memory:
        write_favourites(favourites, namespace, examples_from(memory))
        others = filled_namespaces(memory, _NAMESPACES_LISTED + 1) if is_empty(memory) else None
    url = browser_link(address.browser_url, namespace)
    password = address.password if show_password or sys.stdout.isatty() else None
    fields = {"url": url, "uri": address.uri, "username": address.username, "password": password}
    fields |= {"favourites": str(favourites), "namespace": namespace}
    lines = [
        f"Neo4j Browser, with a query for the namespace {namespace!r} waiting, is at",
        f"  {url}",
        f"  Connect URL  {address.uri}",
        f"  Username     {address.username}",
        f"  Password     {password or '(add --show-password to print it)'}",
        "Whoever has the password sees every namespace.",
        f"To add the query library to its favourites, drop this file on the page: {favourites}",
        *([] if others is None else ["", _instead_of(namespace, others)]),
    ]
    output.show({**fields, "empty": others is not None, "others": others or []}, "\n".join(lines), as_json)
    if open_page and not webbrowser.open(url):
        output.warn("Found no web browser to open. Open the address yourself.")
    return None


def _examples(namespace: str, has_server: bool) -> dict[str, Any]:
    """Writing the favourites starts no server, and needs none."""
    from graphmem.analysis.examples import examples_from, general_examples

    if has_server:
        try:
            with open_memory(namespace) as memory:
                return examples_from(memory)
        except GraphMemError as error:
            output.warn(f"The favourites' parameters are general ones, not this namespace's. {error}")
    return general_examples(datetime.now(UTC).date())


def _instead_of(namespace: str, others: list[str]) -> str:
    if not others:
        return f"The namespace {namespace!r} is empty, and so is every other. `graphmem demo` fills one."
    listed = ", ".join(map(repr, others[:_NAMESPACES_LISTED]))
    more = " and more (see `graphmem query totals`)" if len(others) > _NAMESPACES_LISTED else ""
    return (
        f"The namespace {namespace!r} is empty. These are not: {listed}{more}. Choose one with --namespace."
    )


def plot(
    kind: Annotated[Literal["timeline", "curve", "strength"], typer.Argument(help="What to draw.")],
    of: Annotated[
        list[str] | None,
        typer.Argument(metavar="[OF]...", help="SUBJECT PREDICATE for a timeline, an ID for a curve."),
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .png, .svg or .pdf file. Default: KIND.png.")
    ] = None,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Draw a slot's timeline, a memory's forgetting curve, or the distribution of strength."""
    of, file = of or [], file or Path(f"{kind}.png")
    if len(of) != len(_PLOT_ARGUMENTS[kind]):
        raise InvalidInputError(f"Write it as: {' '.join(('graphmem plot', kind, *_PLOT_ARGUMENTS[kind]))}")

    from graphmem.analysis import canvas, plots

    canvas.image_format(file)
    with open_memory(namespace) as memory:
        if kind == "timeline":
            figure = plots.timeline(memory, *of)
        else:
            figure = plots.curve(memory, *of) if kind == "curve" else plots.strengths(memory)
    plots.save(figure, file)
    output.show({"file": str(file)}, f"Wrote {file}.", as_json)


def graphml(
    file: Annotated[Path, typer.Argument(help="The file to write.")],
    as_of: AsOf = None,
    include_history: IncludeHistory = False,
    include_archived: IncludeArchived = False,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Write the entities and facts as GraphML, for Gephi, Cytoscape or yEd."""
    from graphmem.analysis.graphml import write_graphml

    with open_memory(namespace) as memory:
        graph = memory.to_networkx(
            as_of=as_of, include_history=include_history, include_archived=include_archived
        )
    write_graphml(graph, file)
    nodes, edges = graph.number_of_nodes(), graph.number_of_edges()
    text = f"Wrote {output.counted(nodes, 'node')} and {output.counted(edges, 'edge')} to {file}."
    output.show({"file": str(file), "nodes": nodes, "edges": edges}, text, as_json)
