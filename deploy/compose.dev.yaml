# Runs the checkout's code, and again at each change. With PUBLIC_URL=http://localhost in .env:
#   docker compose -f compose.yaml -f deploy/compose.dev.yaml up -d --build
x-checkout: &checkout
  environment: {PYTHONPATH: "/src:/src/deploy"}
  volumes: [".:/src:ro"]

services:
  server:
    <<: *checkout
    command: [server, --reload]
  ingress:
    <<: *checkout
    command: [ingress, --reload]
  worker:
    <<: *checkout
    command: [worker, --reload]
    deploy: {replicas: 1}
  gateway:
    ports: !override ["127.0.0.1:80:80", "127.0.0.1:443:443"]
