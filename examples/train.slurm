#!/usr/bin/env bash
# Trains on several nodes, and goes on after preemption or the time limit. All nodes must see the same folders.
#   sbatch --partition gpu examples/train.slurm ANNOTATED -o MODEL --recipe paper --fsdp --gradient-accumulation-steps N
# Keep the number of GPUs for the whole run. On other GPUs, change the accumulation so that the global batch stays.
#SBATCH --job-name=coelm
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=8
#SBATCH --exclusive
#SBATCH --time=24:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
# Ten minutes before the time limit, Slurm sends this script SIGUSR1. At preemption it sends SIGTERM.
#SBATCH --signal=B:USR1@600

interrupted=
save_and_stop() {
    interrupted=yes
    # This signals torchrun on every node. A SIGTERM to srun itself would kill them before they had saved.
    scancel --signal=TERM "$SLURM_JOB_ID"
}
trap save_and_stop USR1 TERM

first_node=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)
# Without --shutdown-timeout, torchrun allows only 30 seconds for saving.
srun torchrun --nnodes "$SLURM_NNODES" --nproc-per-node "${PROCESSES:-gpu}" --shutdown-timeout 540 \
    --rdzv-backend c10d --rdzv-id "$SLURM_JOB_ID" --rdzv-endpoint "$first_node:${PORT:-29500}" \
    -m coelm train "$@" &
training=$!

# A signal ends `wait` early, while the training is still saving.
while wait "$training"; status=$?; kill -0 "$training" 2> /dev/null; do :; done
if [ -n "$interrupted" ] && [ "$status" != 0 ]; then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
