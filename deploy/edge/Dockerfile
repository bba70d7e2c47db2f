# The edge agent alone. Build it from the repository's root.
FROM python:3.13-slim-trixie AS build
ARG EXTRAS=oracle
WORKDIR /src
COPY constraints.txt ./
COPY shared shared
COPY edge_agent edge_agent
COPY tool_definitions tool_definitions
COPY deploy/edge/pyproject.toml deploy/edge/
RUN --mount=type=cache,target=/root/.cache/pip \
    python -m venv /opt/guarita-edge \
    && /opt/guarita-edge/bin/pip install --constraint constraints.txt "./deploy/edge[$EXTRAS]"

FROM python:3.13-slim-trixie
ARG EXTRAS=oracle
# Microsoft's ODBC driver loads these.
RUN case "$EXTRAS" in *sqlserver*) apt-get update \
    && apt-get install -y --no-install-recommends libltdl7 libgssapi-krb5-2 \
    && rm -r /var/lib/apt/lists/* ;; esac
COPY --from=build /opt/guarita-edge /opt/guarita-edge
ENV PATH=/opt/guarita-edge/bin:$PATH HOME=/tmp
USER 10001:10001
ENTRYPOINT ["guarita-edge"]
