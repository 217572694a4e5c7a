#!/usr/bin/env bash
# One process for each GPU of this machine. It is DDP, or FSDP with --fsdp.
#   examples/torchrun.sh ANNOTATED -o MODEL --recipe paper --fsdp
exec torchrun --nproc-per-node "${PROCESSES:-gpu}" --master-addr 127.0.0.1 --master-port "${PORT:-29500}" \
    -m coelm train "$@"
