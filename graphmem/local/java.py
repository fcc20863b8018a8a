"""Command lines for the cached JDK, and short runs of its tools."""

import os
import subprocess
from pathlib import Path

from graphmem.assets.conda import java_prefix, java_program, search_path
from graphmem.errors import ServerError

ADMIN_CLASS = "org.neo4j.cli.AdminTool"
SHORT_RUN = "-XX:TieredStopAtLevel=1"  # The optimising compiler costs a brief tool more than it saves.
OPENED_PACKAGES = ("java.nio", "java.io", "sun.nio.ch", "java.util.concurrent")

# What Neo4j's own launcher would take from its configuration file.
NEO4J_OPTIONS = (
    "--add-modules=jdk.incubator.vector",
    "--enable-native-access=ALL-UNNAMED",
    "--sun-misc-unsafe-memory-access=allow",
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED_PACKAGES),
    "-Dio.netty.tryReflectionSetAccessible=true",
    "-Djava.awt.headless=true",
    "-Dfile.encoding=UTF-8",
    "-XX:+UseG1GC",
    "-XX:+ExitOnOutOfMemoryError",
)


def neo4j_command(class_path: list[Path], *arguments: str) -> list[str]:
    return [
        str(java_program("java")),
        *NEO4J_OPTIONS,
        *os.environ.get("GRAPHMEM_JAVA_OPTIONS", "").split(),
        "-cp",
        os.pathsep.join(map(str, class_path)),
        *arguments,
    ]


def environment(neo4j_home: Path) -> dict[str, str]:
    """Ours, without what was meant for another Neo4j or another Java, such as a password."""
    foreign = ("NEO4J_", "JAVA_", "_JAVA_", "JDK_JAVA", "CLASSPATH")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    return kept | {
        "NEO4J_HOME": str(neo4j_home),
        "NEO4J_CONF": str(neo4j_home / "conf"),
        "PATH": search_path(java_prefix()),
    }


def tool_mark(neo4j_home: Path) -> str:
    """An option that does nothing but show, in the list of processes, whose files a tool works on."""
    return f"-Dgraphmem.tool={neo4j_home}"


def run_tool(purpose: str, command: list[str], folder: Path, *, secret: str | None = None) -> None:
    """Run to the end, in a folder. If it fails, the error has its last words, without the secret."""
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=environment(folder),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
    except OSError as error:
        raise cannot_run(command[0], error) from error
    if done.returncode != 0:
        output = done.stdout.decode(errors="replace")
        output = output.replace(secret, "***") if secret else output
        raise ServerError(f"Could not {purpose}. Java said:\n{output[-2000:].strip()}")


def cannot_run(program: str, error: OSError) -> ServerError:
    return ServerError(
        f"Cannot run {program}: {error.strerror}. If the cache is damaged, delete it and run "
        "`graphmem setup`; if its disk forbids programs, set GRAPHMEM_CACHE to another folder."
    )
