# Guarita on one machine, behind its own gateway. docs/guides/run/deploying.md is the guide.
# Settings come from .env, which needs PUBLIC_URL and the three secrets marked with `?` below.
name: guarita

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}

x-often: &often {interval: 10s, timeout: 6s, retries: 3, start_period: 60s}

x-settings: &settings
  PUBLIC_URL: ${PUBLIC_URL:?Set it in .env, such as https://guarita.example.com}
  GUARITA_SECRET_KEY: ${GUARITA_SECRET_KEY:?Make one with openssl rand -hex 32}
  DATABASE_URL: postgresql://guarita:${GUARITA_DB_PASSWORD:?Make one with openssl rand -hex 32}@postgres:5432/guarita
  REDIS_URL: redis://:${GUARITA_VALKEY_PASSWORD:?Make one with openssl rand -hex 32}@valkey:6379/0
  MCP_SERVER_URL: http://server:3000/mcp
  GUARITA_HOST: 0.0.0.0
  PORT: "3000"
  GUARITA_DATA_DIR: /data
  TOOL_DEFINITIONS_DIR: /tools
  LOG_FILE: ""
  WORKER_HEARTBEAT_FILE: /tmp/heartbeat
  # No port of theirs is published, so only the gateway can say who a visitor is.
  FORWARDED_ALLOW_IPS: "*"

x-runtime: &runtime
  <<: *service
  image: guarita:local
  pull_policy: never
  env_file: [{path: .env, required: false}]
  environment: *settings
  volumes: ["data:/data", "./tools:/tools:ro"]
  extra_hosts: ["host.docker.internal:host-gateway"]
  depends_on:
    postgres: {condition: service_healthy}
    valkey: {condition: service_healthy}
  healthcheck:
    <<: *often
    test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1:3000'); c.request('GET', '/ready'); exit(c.getresponse().status != 200)"]
  stop_grace_period: 30s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]

services:
  postgres:
    <<: *service
    image: postgres:17
    # Statements and error details quote people's data.
    command: [postgres, -c, max_connections=300, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_USER: guarita
      POSTGRES_PASSWORD: ${GUARITA_DB_PASSWORD:?}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --locale-provider=icu --icu-locale=pt-BR
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256m
    stop_grace_period: 60s
    healthcheck:
      <<: *often
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, guarita]

  valkey:
    <<: *service
    image: valkey/valkey:9
    # Emptying it loses nothing, so it saves nothing.
    command: [valkey-server, --save, "", --requirepass, "${GUARITA_VALKEY_PASSWORD:?}"]
    environment:
      REDIS_URL: redis://default:${GUARITA_VALKEY_PASSWORD:?}@127.0.0.1:6379
    healthcheck:
      <<: *often
      test: [CMD-SHELL, 'valkey-cli --no-auth-warning -u "$$REDIS_URL" ping | grep -q PONG']

  server:
    <<: *runtime
    # Ingress and the workers run this same image.
    build: {context: ., dockerfile: deploy/Dockerfile}
    command: [server]

  ingress:
    <<: *runtime
    command: [ingress]

  worker:
    <<: *runtime
    command: [worker]
    deploy:
      replicas: ${GUARITA_WORKERS:-2}
    healthcheck:
      <<: *often
      test: [CMD-SHELL, 'find "$$WORKER_HEARTBEAT_FILE" -newermt "20 seconds ago" | grep -q .']

  gateway:
    <<: *service
    image: guarita-gateway:local
    pull_policy: never
    build: deploy/gateway
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    environment:
      GATEWAY_ADDRESS: ${GATEWAY_ADDRESS:-${PUBLIC_URL:?}}
      GATEWAY_TRUSTED_PROXIES: ${GATEWAY_TRUSTED_PROXIES:-}
      GATEWAY_OPTIONS: ${GATEWAY_OPTIONS:-}
      GATEWAY_CLIENT_CA: ${GATEWAY_CLIENT_CA:-}
      GATEWAY_CLIENT_PATHS: ${GATEWAY_CLIENT_PATHS:-/mcp /mcp/* /tools /call /api/*}
      GATEWAY_SITE: ${GATEWAY_SITE:-}
      # A Caddyfile has no conditions, so these two name its snippets.
      GATEWAY_CLIENTS: clients${GATEWAY_CLIENT_CA:+-certified}
      GATEWAY_REST: rest${GATEWAY_SITE:+-site}
      GATEWAY_SERVER: server:3000
      GATEWAY_INGRESS: ingress:3000
      GATEWAY_HEALTH_PORT: "2020"
    ports: ["${GATEWAY_HTTP_PORT:-80}:80", "${GATEWAY_HTTPS_PORT:-443}:443"]
    volumes: ["certificates:/data"]
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2020"]

volumes:
  postgres:
  data:
  certificates:
