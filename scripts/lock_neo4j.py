"""Print the lock for a Neo4j release: every jar's SHA-256 and coordinates. Needs Maven on the PATH.

python scripts/lock_neo4j.py 2026.08.1 --browser 5.24.0 > graphmem/local/neo4j.lock
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from graphmem.local.jars import BROWSER, sha256_of

POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>graphmem</groupId><artifactId>lock</artifactId><version>1</version>
<dependencies>{}</dependencies></project>"""
DEPENDENCY = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
LISTED = re.compile(r"(\S+?):(\S+?):jar:(?:([^:\s]+):)?([^:\s]+):(?:compile|runtime):(.+?\.jar)")


def resolve(roots: list[tuple[str, str, str]]) -> str:
    """Maven's list of the runtime jars that these coordinates need."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(POM.format("".join(DEPENDENCY.format(*root) for root in roots)))
        options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename", "-DoutputFile=list.txt"]
        subprocess.run(
            ["mvn", "-B", "-q", "dependency:list", *options], cwd=folder, stdout=sys.stderr, check=True
        )
        return Path(folder, "list.txt").read_text()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version")
    parser.add_argument("--browser", help="the version of Neo4j Browser to include")
    arguments = parser.parse_args()
    roots = [("org.neo4j", "neo4j", arguments.version)]
    if arguments.browser:
        roots.append(("org.neo4j.client", BROWSER, arguments.browser))
    print("# Written by: python scripts/lock_neo4j.py", *sys.argv[1:])
    for group, artifact, classifier, version, path in sorted(LISTED.findall(resolve(roots))):
        print(sha256_of(Path(path)), ":".join(filter(None, (group, artifact, version, classifier))))


if __name__ == "__main__":
    main()
