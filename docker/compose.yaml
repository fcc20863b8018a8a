# Neo4j with graphmem's procedures, and the service, which also runs decay every hour.
#
#   export NEO4J_PASSWORD=...    # eight characters or more, and no slash
#   docker compose -f docker/compose.yaml up --detach
#   docker compose -f docker/compose.yaml exec service graphmem keys create --namespace 'acme/*'

name: graphmem

services:
  neo4j:
    build: { context: .., dockerfile: docker/Dockerfile, target: neo4j }
    restart: unless-stopped
    stop_grace_period: 2m
    ports:
      - 127.0.0.1:7687:7687
      - 127.0.0.1:7474:7474
    volumes:
      - data:/data
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to a password for Neo4j}
      NEO4J_server_memory_heap_max__size: ${GRAPHMEM_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${GRAPHMEM_PAGE_CACHE:-512m}
      NEO4J_db_lock_acquisition_timeout: 60s

      # Without these Neo4j reports usage and announces itself, and Browser loads from outside hosts.
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ws://127.0.0.1:* ws://localhost:*

      # Only recovery reads the transaction logs, and they hold a copy of every text, erased or not.
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_size: 16m
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_db_checkpoint_interval_time: 5m
    healthcheck:
      # HTTP opens after the database, and asking it needs no password.
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/7474"]
      interval: 5s
      start_period: 2m

  service:
    <<: &client
      build: { context: .., dockerfile: docker/Dockerfile, target: graphmem }
      init: true
      restart: unless-stopped
      depends_on:
        neo4j: { condition: service_healthy }
      environment:
        NEO4J_URI: bolt://neo4j:7687
        NEO4J_USERNAME: neo4j
        NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to a password for Neo4j}
    # On every address of the container, of which only the port below is published.
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:${GRAPHMEM_PORT:-8000}:8000
    # It gives the requests in flight 30 seconds.
    stop_grace_period: 45s
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      start_period: 2m

  # Decay without the service, for Python clients alone: `docker compose up --detach maintain`.
  maintain:
    <<: *client
    command: [maintain, --all, --every, 1h]
    profiles: [maintain]

volumes:
  data:
