# Neo4j and the API. Set NEO4J_PASSWORD and REELGRAPH_TOKEN, then:
#   docker compose up          on the processor
#   docker compose up api-gpu  on an NVIDIA GPU instead

x-api: &api
  build: .
  restart: unless-stopped
  depends_on:
    neo4j:
      condition: service_healthy
  environment:
    NEO4J_URI: bolt://neo4j:7687
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?choose a password of eight characters or more}
    REELGRAPH_TOKEN: ${REELGRAPH_TOKEN:?choose a long random token}
    REELGRAPH_ALLOWED_HOSTS: ${REELGRAPH_ALLOWED_HOSTS:-}
    HF_TOKEN: ${HF_TOKEN:-}
  ports:
    - 127.0.0.1:8000:8000
  volumes:
    - library:/library
    - downloads:/downloads
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - import httpx2; httpx2.get("http://127.0.0.1:8000/api/v1/health", trust_env=False).raise_for_status()
    interval: 30s
    timeout: 15s
    start_period: 60s

services:
  neo4j:
    image: neo4j:5.26.30
    restart: unless-stopped
    # The image's NEO4J_AUTH cannot hold a password with a slash, so the password is set here.
    command:
      - sh
      - -c
      - neo4j-admin dbms set-initial-password -- "$$INITIAL_PASSWORD" && exec neo4j console
    environment:
      # Not NEO4J_PASSWORD, since the image takes every NEO4J_ variable for a setting.
      INITIAL_PASSWORD: ${NEO4J_PASSWORD:?choose a password of eight characters or more}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      # Behind the query guard, a second defence: LOAD CSV reaches no file and no address.
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
    volumes:
      - graph:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:7474"]
      interval: 10s
      timeout: 5s
      start_period: 90s

  api: *api

  api-gpu:
    <<: *api
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]

volumes:
  graph:
  library:
  downloads:
