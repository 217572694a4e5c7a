# accelerate launch --config_file examples/ddp.yaml -m coelm train ANNOTATED -o MODEL --recipe gpu
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 8
