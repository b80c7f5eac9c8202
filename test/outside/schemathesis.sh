#!/usr/bin/env bash
# Runs inside a network namespace of its own, so that the URLs that Schemathesis makes up lead nowhere.
# Usage: unshare --net schemathesis.sh <repository> [options of `schemathesis run`]
set -euo pipefail
root=$1
shift
ip link set lo up

export PORT=3000 TOOLYARD_ADMIN_KEY=the-admin-key-of-the-test-installation TOOLYARD_RATE_LIMIT=0 TOOLYARD_LOG_LEVEL=error
export TOOLYARD_EGRESS_ALLOW=127.0.0.1:4000 TOOLYARD_PYTHON_INDEX_URL=http://127.0.0.1:4000/simple/
node "$root/dist/examples/demo/serve-shop.js" >/dev/null &
shop=$!
node "$root/dist/src/main.js" serve >/dev/null &
service=$!
trap 'kill -9 $shop $service' EXIT
curl --silent --retry 120 --retry-connrefused --retry-delay 1 --output /dev/null http://127.0.0.1:3000/health/ready

# Something of each kind for it to find.
node "$root/test/outside/seed.js"
# It must not revoke the key that it works with.
schemathesis --config-file "$root/test/outside/schemathesis.toml" run "$root/openapi/openapi.json" --url http://127.0.0.1:3000 --header "Authorization: Bearer $TOOLYARD_ADMIN_KEY" \
  --checks not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,response_headers_conformance \
  --exclude-operation-id deleteApiKey --suppress-health-check all --warnings off --request-timeout 60 --no-color "$@"
