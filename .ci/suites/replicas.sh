#!/usr/bin/env bash
# Three replicas on Debian's PostgreSQL, behind round-robin nginx with no stickiness, all on loopback.
set -euo pipefail
source .ci/tools.sh
use_node
build_tests

PATH="$PATH:/usr/sbin"
if ! command -v nginx >/dev/null || ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
    apt-get update -qq
    # RUNLEVEL keeps the packages from starting their own daemons.
    RUNLEVEL=1 DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends postgresql nginx-light >/dev/null
fi
postgres_bin=$(dirname "$(compgen -G '/usr/lib/postgresql/*/bin/initdb' | sort -V | tail -n 1)")

# Below the range of ports that the system hands out, so that no client takes one while its server restarts.
base=${MCPWRIGHT_BASE_PORT:-21430}
state=$(mktemp -d)
export MCPWRIGHT_POSTGRES="postgres://mcp@127.0.0.1:$base/postgres"
export MCPWRIGHT_POSTGRES_CONTROL="$state/control"
export MCPWRIGHT_BALANCER="http://127.0.0.1:$((base + 1))/mcp"
export MCPWRIGHT_REPLICAS="127.0.0.1:$((base + 2)) 127.0.0.1:$((base + 3)) 127.0.0.1:$((base + 4))"
read -ra replicas <<<"$MCPWRIGHT_REPLICAS"

# PostgreSQL refuses to run as root.
as_owner=(env)
if ((EUID == 0)); then
    as_owner=(runuser -u postgres --)
    chown postgres "$state"
fi
chmod 755 "$state"
cat >"$state/control" <<END
#!/bin/sh
cd "$state" && exec ${as_owner[*]} "$postgres_bin/pg_ctl" --silent --wait --mode fast --pgdata data --log postgres.log \\
    --options "-c listen_addresses=127.0.0.1 -c port=$base -c unix_socket_directories=$state" "\$1"
END
chmod +x "$state/control"
cat >"$state/nginx.conf" <<END
daemon off;
pid $state/nginx.pid;
events {}
http {
    access_log off;
    $(printf "%s_temp_path $state/temp;" client_body proxy fastcgi uwsgi scgi)
    upstream replicas { $(printf 'server %s max_fails=0; ' "${replicas[@]}") }
    server {
        listen 127.0.0.1:$((base + 1));
        location / {
            proxy_pass http://replicas;
            proxy_http_version 1.1;
            proxy_set_header Host \$http_host;
        }
    }
}
END

nginx -e "$state/nginx.log" -c "$state/nginx.conf" &
nginx=$!
trap 'stop_servers; kill "$nginx"; "$state/control" stop; rm -rf "$state"' EXIT
(cd "$state" && "${as_owner[@]}" "$postgres_bin/initdb" --pgdata data --username mcp --auth trust --encoding UTF8 --no-locale >/dev/null)
"$state/control" start

ignored_tests store::tests::postgres
ignored_tests replicas::

for address in "${replicas[@]}"; do
    start_server target/debug/examples/conformance --http "$address" --store "$MCPWRIGHT_POSTGRES"
done
conformance_at "$MCPWRIGHT_BALANCER"
