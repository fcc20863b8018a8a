# Build from the repository's root. The default target is the CLI; `--target neo4j` is Neo4j with the plugin.

FROM python:3.12-slim AS installed
WORKDIR /source
COPY . .
RUN pip install --no-cache-dir uv \
    && uv pip install --system --no-cache --compile-bytecode ".[all]"

FROM installed AS plugin
RUN graphmem server plugin /graphmem.jar

FROM neo4j:2026.08.1-community AS neo4j
COPY --from=plugin --chown=neo4j:neo4j /graphmem.jar /var/lib/neo4j/plugins/graphmem.jar

FROM installed AS graphmem
RUN useradd --create-home graphmem
USER graphmem
WORKDIR /home/graphmem
RUN graphmem setup --no-server
ENTRYPOINT ["graphmem"]
CMD ["--help"]
