#!/bin/bash
# Deletes a bucket for good, with every version of every file. Needs the AWS CLI.
# It first shows what would go, and asks for the bucket's name. --yes skips the question.
# `aws s3 rb --force` leaves old versions and delete markers, and so fails on a versioned bucket.
set -euo pipefail
export AWS_PAGER=""

usage() {
    echo "usage: remove-bucket.sh [--yes] BUCKET" >&2
    exit 2
}

# Anyone who can upload chooses a key, so none may steer the terminal.
printable() {
    LC_ALL=C tr -c '[:print:]\t\n' '?'
}

# Prints, as JSON, what a query makes of the first 1,000 entries or fewer: one call can delete those.
# S3 may give an empty page that is not the last. The CLI then follows the tokens to a later one.
first_entries() {
    local found query="[Versions, DeleteMarkers][] | [:1000] | $1"
    local list=(aws s3api list-object-versions --bucket "$bucket" --output json --query "$query")
    found=$("${list[@]}" --no-paginate) || return
    if [[ $found != *'"Key"'* ]]; then
        found=$("${list[@]}" --max-items 1000) || return
    fi
    printf '%s\n' "$found"
}

show_contents() {
    # A delete marker has no size, which the CLI prints as None.
    aws s3api list-object-versions --bucket "$bucket" --output text \
        --query '[Versions, DeleteMarkers][].[Size]' |
        awk -v bucket="$bucket" '
            /^[0-9]/ { versions++; bytes += $1 }
            /^None/ { markers++ }
            END {
                printf "This would delete %s for good.\n", bucket
                printf "Versions: %.0f\nBytes: %.0f\nDelete markers: %.0f\n", versions, bytes, markers
            }'
    echo "Its first keys:"
    # JSON keeps a key with a line break on one line.
    first_entries '[:10].{Key: Key}' | sed -n 's/^ *"Key": /  /p' | uniq | printable
}

# A stack serves only buckets of its own region.
stacks_that_use_it() {
    local region
    region=$(aws s3api get-bucket-location --bucket "$bucket" --output text \
        --query LocationConstraint) || return
    case $region in
        None | "") region=us-east-1 ;;
        EU) region=eu-west-1 ;;
    esac
    aws cloudformation describe-stacks --region "$region" --output text \
        --query "Stacks[?Outputs[?OutputValue=='$bucket']].[StackName]"
}

show_stacks() {
    local stacks stack
    if ! stacks=$(stacks_that_use_it); then
        echo "WARNING: It is unknown whether a live stack uses this bucket."
    elif [ -z "$stacks" ]; then
        echo "No live stack names this bucket in its outputs."
    else
        for stack in $stacks; do
            echo "WARNING: The live stack $stack uses this bucket, and would stop working."
        done
    fi
}

confirm() {
    local answer
    printf "To delete it, type the bucket's name: "
    if ! read -r answer || [ "$answer" != "$bucket" ]; then
        printf '\nNothing was deleted.\n'
        exit 1
    fi
}

delete_versions() {
    local errors
    page=$(mktemp)
    trap 'rm -f "$page"' EXIT
    while true; do
        first_entries '{Objects: [].{Key: Key, VersionId: VersionId}}' >"$page"
        grep -q VersionId "$page" || break
        errors=$(aws s3api delete-objects --bucket "$bucket" --delete "file://$page" \
            --output text --query 'Errors[:5].[Key, Message]')
        if [ -n "$errors" ] && [ "$errors" != None ]; then
            printf 'S3 would not delete:\n%s\n' "$errors" | printable >&2
            exit 1
        fi
    done
}

bucket=""
asks=true
for argument in "$@"; do
    if [ "$argument" = --yes ]; then
        asks=false
    elif [ -z "$bucket" ] && [[ $argument =~ ^[a-z0-9][a-z0-9.-]+$ ]]; then
        bucket=$argument
    else
        usage
    fi
done
[ -n "$bucket" ] || usage

# Otherwise, a bucket that cannot be listed would be shown as an empty one.
aws s3api head-bucket --bucket "$bucket" >/dev/null
show_contents
show_stacks
if $asks; then
    confirm
fi
delete_versions
aws s3api delete-bucket --bucket "$bucket"
echo "Removed $bucket."
