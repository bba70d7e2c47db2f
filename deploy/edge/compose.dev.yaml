# Runs the checkout's code, and again at each change:
#   docker compose -f compose.yaml -f compose.dev.yaml up -d --build
services:
  agent:
    image: guarita-edge:dev
    build:
      args: {EXTRAS: "oracle,reload"}
    command: [--reload]
    environment: {PYTHONPATH: /src}
    volumes: ["../..:/src:ro"]
