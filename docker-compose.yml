# A lab's shared server. docs/deploy.md explains it. Put the variables in a file named .env.
x-nedag: &nedag
  build: .
  init: true
  restart: unless-stopped
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-environment: &environment
  NEDAG_DATABASE_URL: postgresql://nedag@postgres/nedag
  PGPASSWORD: ${POSTGRES_PASSWORD:-nedag} # apart from the address, where @ and / have a meaning
  NEDAG_LEASE_SECONDS: ${NEDAG_LEASE_SECONDS:-}
  NEDAG_BROKER_URL: redis://redis:6379/0

services:
  web:
    <<: *nedag
    command: [nedag, serve, --no-browser, --no-worker]
    environment:
      <<: *environment
      NEDAG_PUBLIC_URL: ${NEDAG_PUBLIC_URL:-http://127.0.0.1:8050}
      NEDAG_MAX_QUEUED_RUNS: ${NEDAG_MAX_QUEUED_RUNS:-}
      NEDAG_MAX_UPLOAD_MB: ${NEDAG_MAX_UPLOAD_MB:-}
      NEDAG_MAX_ARCHIVE_MB: ${NEDAG_MAX_ARCHIVE_MB:-}
      NEDAG_MAX_JSON_MB: ${NEDAG_MAX_JSON_MB:-}
      NEDAG_CACHE_MB: ${NEDAG_CACHE_MB:-}
      NEDAG_WORK_PROCESSES: ${NEDAG_WORK_PROCESSES:-}
      NEDAG_MAX_WORK_SECONDS: ${NEDAG_MAX_WORK_SECONDS:-}
      NEDAG_MAX_WORK_MEMORY_MB: ${NEDAG_MAX_WORK_MEMORY_MB:-}
      NEDAG_SACHS_URL: ${NEDAG_SACHS_URL:-}
      # The port is published on loopback only, so only a proxy on this host can send these headers.
      FORWARDED_ALLOW_IPS: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    ports:
      - 127.0.0.1:8050:8050
    volumes:
      - web:/data
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8050/api/v1/health")
      interval: 15s
      timeout: 10s
      start_period: 30s

  worker:
    <<: *nedag
    command: [nedag, worker]
    cpu_shares: 256 # of the usual 1024, so that the page stays quick while every core computes
    environment:
      <<: *environment
      NEDAG_WORKER_CORES: ${NEDAG_WORKER_CORES:-}
      NEDAG_MAX_RUN_SECONDS: ${NEDAG_MAX_RUN_SECONDS:-}
      NEDAG_MAX_RUN_MEMORY_MB: ${NEDAG_MAX_RUN_MEMORY_MB:-}
    healthcheck:
      test: [CMD, nedag, worker, --check]
      interval: 60s
      timeout: 30s
      start_period: 60s

  redis:
    image: redis:7-alpine
    command: [redis-server, --appendonly, "yes"]
    restart: unless-stopped
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  postgres:
    image: postgres:15-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: nedag
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-nedag}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, nedag]
      interval: 5s

volumes:
  postgres:
  redis:
  web:
