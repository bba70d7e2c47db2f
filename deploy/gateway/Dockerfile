FROM caddy:2.11
COPY Caddyfile /etc/caddy/Caddyfile
