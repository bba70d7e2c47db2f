# At the customer. Copy .env.example to .env beside this file, then: docker compose up -d --build
name: guarita-edge

services:
  agent:
    image: guarita-edge:local
    build: {context: ../.., dockerfile: deploy/edge/Dockerfile}
    env_file: .env
    environment:
      EDGE_AGENT_TOKEN: ${EDGE_AGENT_TOKEN:?Set it in .env}
      TOOL_DEFINITIONS_DIR: /tools
    volumes: ["./tools:/tools:ro"]
    extra_hosts: ["host.docker.internal:host-gateway"]
    restart: unless-stopped
    stop_grace_period: 30s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging: {driver: local}
