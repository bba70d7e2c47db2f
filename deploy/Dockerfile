# Server, ingress, worker and every command. Build it from the repository's root.
FROM python:3.13-slim-trixie AS build
ARG EXTRAS=oracle,otel
WORKDIR /src
COPY README.md constraints.txt pyproject.toml ./
COPY shared shared
COPY mcp_server mcp_server
COPY channel_bridge channel_bridge
COPY edge_agent edge_agent
COPY tool_definitions tool_definitions
COPY deploy/guarita deploy/guarita
RUN --mount=type=cache,target=/root/.cache/pip \
    python -m venv /opt/guarita \
    && /opt/guarita/bin/pip install --constraint constraints.txt ".[$EXTRAS]"

FROM python:3.13-slim-trixie
# For `guarita backup`. It is version 17, like the database in compose.yaml.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client \
    && rm -rf /var/lib/apt/lists/*
ARG EXTRAS=oracle,otel
# Microsoft's ODBC driver loads these.
RUN case "$EXTRAS" in *sqlserver*) apt-get update \
    && apt-get install --yes --no-install-recommends libltdl7 libgssapi-krb5-2 \
    && rm -rf /var/lib/apt/lists/* ;; esac
RUN mkdir /data && chown 10001:10001 /data
COPY --from=build /opt/guarita /opt/guarita
ENV PATH=/opt/guarita/bin:$PATH HOME=/data GUARITA_DATA_DIR=/data GUARITA_HOST=0.0.0.0
WORKDIR /data
USER 10001:10001
EXPOSE 3000
ENTRYPOINT ["guarita"]
CMD ["server"]
