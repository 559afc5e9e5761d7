#!/bin/bash
# Builds a stand-in for AWS's Python image where no image registry can be reached:
# Debian 13 (for Python 3.13) and AWS's own runtime client. Needs root and debootstrap.
set -euo pipefail

image=${1:?usage: build-stand-in-image.sh IMAGE}
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"

debootstrap --variant=minbase --include=python3 trixie "$root" >/dev/null
python3 -m pip install --quiet --no-compile --target "$root/var/runtime" \
    --python-version 3.13 --only-binary :all: \
    awslambdaric==4.2.3 simplejson==4.3.0 snapshot-restore-py==1.0.0

# SAM adds its runtime emulator to the image, and the emulator starts this file.
cat >"$root/var/runtime/bootstrap" <<'BOOTSTRAP'
#!/bin/sh
export PYTHONPATH=/var/task:/var/runtime
exec /usr/bin/python3 -m awslambdaric "$AWS_LAMBDA_FUNCTION_HANDLER"
BOOTSTRAP
chmod +x "$root/var/runtime/bootstrap"

rm -rf "$root"/var/cache/apt/* "$root"/var/lib/apt/lists/* "$root"/usr/share/{doc,locale,man}
tar -C "$root" -c . | docker import --change 'ENV PATH=/usr/bin:/bin LANG=C.UTF-8' - "$image"
